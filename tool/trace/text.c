#include "trace/text.h"

#include "trace/error.h"
#include "trace/syntax.h"

#include <string.h>

typedef struct line_reader {
    trace_input *input;
    uint32_t number; ///< Of the line in `text`.
    bool at_end;
    char text[TRACE_MAX_LINE_BYTES + 1];
} line_reader;

/// Reads up to LF, CRLF, CR or the end of the file.
static bool read_line(line_reader *reader, trace_error *error)
{
    trace_input *input = reader->input;
    reader->number++;
    size_t length = 0;
    int byte = trace_input_take(input);
    for (; byte != '\n' && byte != '\r' && byte != EOF; byte = trace_input_take(input)) {
        if (byte == '\0') {
            return TRACE_FAIL(error, reader->number,
                              "a NUL byte: the file is binary or UTF-16; save it as UTF-8 text");
        }
        if (length == TRACE_MAX_LINE_BYTES) {
            return TRACE_FAIL(error, reader->number,
                              "the line is longer than the limit of %u bytes",
                              TRACE_MAX_LINE_BYTES);
        }
        reader->text[length++] = (char)byte;
    }
    reader->text[length] = '\0';
    reader->at_end = byte == EOF;

    const trace_bytes next = trace_input_peek(input, 1);
    if (byte == '\r' && next.count > 0 && next.at[0] == '\n') {
        trace_input_skip(input, 1);
    }
    return true;
}

/// On any line, since files that each start with a mark get joined.
static const char *skip_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, sizeof mark - 1) == 0 ? text + sizeof mark - 1 : text;
}

bool trace_read_text(trace_input *input, trace_builder *builder, trace_error *error)
{
    line_reader reader = {.input = input};
    while (!reader.at_end) {
        if (!read_line(&reader, error)) {
            return false;
        }
        trace_record record;
        const trace_line line =
            trace_parse_line(skip_byte_order_mark(reader.text), reader.number, &record, error);
        if (line == TRACE_LINE_BAD ||
            (line == TRACE_LINE_EVENT && !trace_builder_add(builder, &record, error))) {
            return false;
        }
    }
    return true;
}
