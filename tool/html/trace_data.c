#include "html/trace_data.h"

#include "html/page.h"
#include "html/profile.h"
#include "report/json.h"

static json_t *name_site(uint64_t site, const void *context)
{
    const trace_log *trace = context;
    const char *name = trace_site_name(trace, site);
    return html_string(name != NULL ? name : trace_format_site(trace, site).text);
}

html_sites html_sites_of_trace(const trace_log *trace)
{
    return (html_sites){.name = name_site, .context = trace};
}

void html_add_trace_data(json_t *data, const html_timeline *timeline, size_t live_after,
                         html_sites *sites)
{
    const trace_log *trace = timeline->trace;
    set(data, "line_noun", json_string(trace_line_noun(trace)));
    set_count(data, "last_line", trace->origins[trace->event_count - 1].line);
    set_count(data, "ticks_per_second", trace->target.ticks_per_second);
    set(data, "moments", html_timeline_json(timeline));
    set(data, "profile", html_profile(trace, live_after, sites));
    set(data, "sites", html_sites_finish(sites));
}
