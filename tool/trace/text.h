/// Text with one event a line, in Allot's form or mtrace's, bare or inside a log.
#ifndef ALLOT_TOOL_TRACE_TEXT_H
#define ALLOT_TOOL_TRACE_TEXT_H

#include "trace/builder.h"
#include "trace/input.h"

/// Gives `builder` every event in `input`. Stops at the first error, or before a line in which a
/// recording starts.
bool trace_read_text(trace_input *input, trace_builder *builder, trace_error *error);

#endif
