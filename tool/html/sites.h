/// The call sites that a page shows. Each is named once, and referred to by its index.
#ifndef ALLOT_TOOL_HTML_SITES_H
#define ALLOT_TOOL_HTML_SITES_H

#include "trace/id_map.h"

#include <jansson.h>

/// Starts as all zero, but for how to name a site.
typedef struct html_sites {
    /// A string. Is not asked about site 0.
    json_t *(*name)(uint64_t site, const void *context);
    const void *context;
    json_t *names;
    id_map indices;
} html_sites;

/// The index of `site`, which is -1 for 0.
json_t *html_site_index(html_sites *sites, uint64_t site);

/// The array of names. Releases the rest.
json_t *html_sites_finish(html_sites *sites);

#endif
