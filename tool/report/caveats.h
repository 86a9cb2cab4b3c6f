/// Says in what ways a trace is less than the whole story. Every result from a trace carries this.
#ifndef ALLOT_TOOL_REPORT_CAVEATS_H
#define ALLOT_TOOL_REPORT_CAVEATS_H

#include "trace/trace.h"

#include <jansson.h>
#include <stdio.h>

/// A blank line, a heading with the trace's name, and a list. Nothing if there are no caveats.
void report_caveats_text(FILE *out, const trace_log *trace);

/// An array, perhaps empty, for the key "caveats". NULL if memory runs out.
json_t *report_caveats_json(const trace_log *trace);

#endif
