#include "html/sites.h"

#include "report/json.h"

json_t *html_site_index(html_sites *sites, uint64_t site)
{
    if (site == 0) {
        return json_integer(-1);
    }
    id_entry *entry = memory_required(id_map_find(&sites->indices, site));
    if (!entry->live) {
        sites->names = sites->names == NULL ? json_array() : sites->names;
        push(sites->names, sites->name(site, sites->context));
        id_map_insert(&sites->indices, entry, site);
        entry->index = (uint32_t)json_array_size(sites->names) - 1;
    }
    return json_integer(entry->index);
}

json_t *html_sites_finish(html_sites *sites)
{
    id_map_release(&sites->indices);
    return sites->names == NULL ? json_array() : sites->names;
}
