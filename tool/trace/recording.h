/// Reads the recorder's stream, or a dump of its memory. docs/recording-format.md has both.
#ifndef ALLOT_TOOL_TRACE_RECORDING_H
#define ALLOT_TOOL_TRACE_RECORDING_H

#include "trace/builder.h"
#include "trace/input.h"

/// Whether a whole chunk, or a recorder's state, starts `bytes`.
bool trace_starts_recording(trace_bytes bytes);

/// Whether one lies anywhere in `bytes`.
bool trace_is_recording(trace_bytes bytes);

/// The same for the first 64 MiB of a regular file, whose position is left as it is.
bool trace_file_has_recording(FILE *file);

/// Time: linear in the input.
bool trace_read_recording(trace_input *input, trace_builder *builder, trace_error *error);

#endif
