/// What the pages of replay and compare both say of their trace.
#ifndef ALLOT_TOOL_HTML_TRACE_DATA_H
#define ALLOT_TOOL_HTML_TRACE_DATA_H

#include "html/sites.h"
#include "html/timeline.h"

/// A trace's sites, named as the trace has them.
html_sites html_sites_of_trace(const trace_log *trace);

/// Adds a TraceData, as timeline.js has it, to `data`, and finishes `sites`. The profile's live
/// blocks are those after `live_after` events.
void html_add_trace_data(json_t *data, const html_timeline *timeline, size_t live_after,
                         html_sites *sites);

#endif
