/// The lines that glibc's mtrace writes: `@ WHERE[ADDRESS] + BLOCK SIZE`, with `-` for a free, `<`
/// and then `>` for a realloc, and `!` for a realloc that failed.
#ifndef ALLOT_TOOL_TRACE_MTRACE_H
#define ALLOT_TOOL_TRACE_MTRACE_H

#include "trace/builder.h"

/// Starts as all zero.
typedef struct mtrace_reader {
    bool has_begun;       ///< Some line was mtrace's.
    uint32_t moving_line; ///< Of the `<` that waits for its `>`, or 0.
    uint64_t moving_block;
} mtrace_reader;

/// Whether `text`, the rest of a line, is meant as one of mtrace's.
bool mtrace_recognises(const mtrace_reader *reader, const char *text);

bool mtrace_is_well_formed(const char *text);

bool mtrace_read_line(mtrace_reader *reader, const char *text, uint32_t line,
                      trace_builder *builder, trace_error *error);

#endif
