#include "trace/lines.h"

#include "trace/error.h"
#include "trace/recording.h"

#include <string.h>

enum {
    ESCAPE = 0x1b,
    LONGEST_ENDING = sizeof "\r\r\n" - 1,
};

static bool starts_with(trace_bytes bytes, const char *start)
{
    return bytes.count >= strlen(start) && memcmp(bytes.at, start, strlen(start)) == 0;
}

/// The length of the sequence, such as a colour, that starts `bytes` with an ESC. See ECMA-48.
static size_t escape_length(trace_bytes bytes)
{
    const uint8_t last_parameter = starts_with(bytes, "\x1b[") ? '?' : '/';
    size_t length = last_parameter == '?' ? 2 : 1;
    while (length < bytes.count && bytes.at[length] >= ' ' && bytes.at[length] <= last_parameter) {
        length++;
    }
    const bool has_final =
        length < bytes.count && bytes.at[length] > ' ' && bytes.at[length] <= '~';
    return has_final ? length + 1 : length;
}

/// Copies, changes or drops what starts `bytes`, and returns its length.
static size_t clean(line_reader *reader, trace_bytes bytes, char **out)
{
    const uint8_t byte = bytes.at[0];
    if (byte == ESCAPE) {
        return escape_length(bytes);
    }
    // On any line, since files that each start with a mark get joined.
    if (starts_with(bytes, "\xef\xbb\xbf")) {
        return 3;
    }
    const bool is_no_break_space = starts_with(bytes, "\xc2\xa0");
    reader->has_seen_nul |= byte == '\0';
    reader->meets_recording |= byte > '~' && trace_starts_recording(bytes);
    *(*out)++ = (char)(byte == '\t' || byte == '\0' || is_no_break_space ? ' ' : byte);
    return is_no_break_space ? 2 : 1;
}

/// CRCRLF is what a console that adds a CR to each LF makes of "\r\n".
static size_t ending_length(trace_bytes bytes)
{
    if (starts_with(bytes, "\r\r\n")) {
        return 3;
    }
    return starts_with(bytes, "\r\n") ? 2 : bytes.count != 0;
}

bool line_reader_next(line_reader *reader, trace_error *error)
{
    const trace_bytes bytes =
        trace_input_peek(reader->input, TRACE_MAX_LINE_BYTES + LONGEST_ENDING);
    const size_t limit = bytes.count < TRACE_MAX_LINE_BYTES ? bytes.count : TRACE_MAX_LINE_BYTES;
    char *out = reader->text;
    size_t length = 0;
    while (length < limit) {
        const uint8_t byte = bytes.at[length];
        if (byte >= ' ' && byte <= '~') {
            *out++ = (char)byte;
            length++;
        } else if (byte == '\n' || byte == '\r') {
            break;
        } else {
            length += clean(reader, (trace_bytes){bytes.at + length, limit - length}, &out);
        }
    }
    *out = '\0';
    reader->number++;
    if (reader->meets_recording) {
        return true;
    }

    const trace_bytes rest = {bytes.at + length, bytes.count - length};
    reader->is_last = rest.count == 0;
    if (!reader->is_last && rest.at[0] != '\n' && rest.at[0] != '\r') {
        return TRACE_FAIL(error, reader->number, "the line is longer than the limit of %u bytes",
                          TRACE_MAX_LINE_BYTES);
    }
    trace_input_skip(reader->input, length + ending_length(rest));
    return true;
}
