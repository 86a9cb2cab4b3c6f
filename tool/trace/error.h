/// Puts the reader's errors into words.
#ifndef ALLOT_TOOL_TRACE_ERROR_H
#define ALLOT_TOOL_TRACE_ERROR_H

#include "trace/trace.h"

/// Sets the error's line and, as printf would, its cause. Is false: `return TRACE_FAIL(...)`.
#define TRACE_FAIL(error, at_line, ...)                                                            \
    ((error)->line = (at_line), snprintf((error)->cause, sizeof(error)->cause, __VA_ARGS__), false)

/// Fails if a file of `bytes` is beyond the limit.
static inline bool trace_check_file_bytes(uint64_t bytes, trace_error *error)
{
    return bytes <= TRACE_MAX_FILE_BYTES ||
           TRACE_FAIL(error, 0, "larger than the limit of %u GiB", TRACE_MAX_FILE_BYTES >> 30);
}

static inline bool trace_fail_for_memory(uint32_t line, trace_error *error)
{
    return TRACE_FAIL(error, line, "this computer has no memory for more events");
}

#define TRACE_MAX_QUOTED_BYTES 24U

typedef struct trace_quoted {
    char text[TRACE_MAX_QUOTED_BYTES * (sizeof "\\xff" - 1) + sizeof "..."];
} trace_quoted;

/// The start of `text`, with every byte that is not printable ASCII written as \xNN.
trace_quoted trace_quote(const char *text, size_t length);

#endif
