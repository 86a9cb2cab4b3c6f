/// The bytes of a file or a pipe, with room to look ahead. UTF-16 with a byte order mark, as
/// PowerShell saves a program's output, comes out as UTF-8.
#ifndef ALLOT_TOOL_TRACE_INPUT_H
#define ALLOT_TOOL_TRACE_INPUT_H

#include "trace/trace.h"

#include <iconv.h>

#define TRACE_INPUT_BYTES 65536U

typedef struct trace_bytes {
    const uint8_t *at;
    size_t count;
} trace_bytes;

/// After a read error, or past the limit on a file's size, it seems to end, and trace_input_close
/// says why.
typedef struct trace_input {
    FILE *file;
    uint64_t read_bytes;
    int error_number;
    bool has_ended; ///< The file has nothing more for the buffer.
    size_t next;    ///< The buffer holds unread bytes from here up to `end`.
    size_t end;
    uint8_t buffer[2 * TRACE_INPUT_BYTES];

    bool is_utf16;
    iconv_t decoder;
    size_t undecoded_count;
    char undecoded[TRACE_INPUT_BYTES / 4];
} trace_input;

void trace_input_open(trace_input *input, FILE *file);

/// False if the input ended for any reason but the end of the file, which stays open.
bool trace_input_close(trace_input *input, trace_error *error);

void trace_input_refill(trace_input *input);

/// The bytes that come next, valid until the next peek or take. Fewer than `wanted`, which is at
/// most TRACE_INPUT_BYTES, only if there are no more.
static inline trace_bytes trace_input_peek(trace_input *input, size_t wanted)
{
    if (input->end - input->next < wanted && !input->has_ended) {
        trace_input_refill(input);
    }
    return (trace_bytes){input->buffer + input->next, input->end - input->next};
}

/// Passes `count` of the bytes that the last peek gave.
static inline void trace_input_skip(trace_input *input, size_t count)
{
    input->next += count;
}

#endif
