/// Reads the recorder's stream, or a dump of its memory. docs/recording-format.md has both.
#ifndef ALLOT_TOOL_TRACE_RECORDING_H
#define ALLOT_TOOL_TRACE_RECORDING_H

#include "trace/builder.h"
#include "trace/input.h"

bool trace_is_recording(trace_bytes head);

/// Time: linear in the input.
bool trace_read_recording(trace_input *input, trace_builder *builder, trace_error *error);

#endif
