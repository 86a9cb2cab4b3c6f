/// Says in what ways a trace is less than the whole story. Every result from a trace carries this.
#ifndef ALLOT_TOOL_REPORT_CAVEATS_H
#define ALLOT_TOOL_REPORT_CAVEATS_H

#include "engine/sizing.h"

#include <jansson.h>
#include <stdio.h>

/// A blank line, a heading with the trace's name, and a list. Nothing if there are no caveats.
void report_caveats_text(FILE *out, const trace_log *trace);

/// The same for each trace.
void report_all_caveats(FILE *out, trace_group traces);

/// An array, perhaps empty, for the key "caveats".
json_t *report_caveats_json(const trace_log *trace);

#endif
