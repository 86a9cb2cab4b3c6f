#include "trace/input.h"

#include "trace/error.h"

#include <errno.h>
#include <string.h>

static size_t read_raw(trace_input *input, void *to, size_t count)
{
    const size_t added = fread(to, 1, count, input->file);
    input->error_number = ferror(input->file) ? errno : 0;
    input->read_bytes += added;
    input->has_ended = added < count || input->read_bytes > TRACE_MAX_FILE_BYTES;
    return added;
}

/// Needs room in the buffer for one and a half times `undecoded`.
static void read_utf16(trace_input *input)
{
    char *from = input->undecoded;
    size_t count = input->undecoded_count;
    count += read_raw(input, from + count, sizeof input->undecoded - count);
    char *to = (char *)input->buffer + input->end;
    size_t room = sizeof input->buffer - input->end;
    // Otherwise it stops at half a character, which waits for the rest.
    if (iconv(input->decoder, &from, &count, &to, &room) == (size_t)-1 && errno == EILSEQ) {
        input->error_number = EILSEQ;
        input->has_ended = true;
    }
    input->end = sizeof input->buffer - room;
    input->undecoded_count = count;
    memmove(input->undecoded, from, count);
}

void trace_input_open(trace_input *input, FILE *file)
{
    *input = (trace_input){.file = file};
    input->end = read_raw(input, input->buffer, 2);
    if (memcmp(input->buffer, "\xff\xfe", 2) != 0 && memcmp(input->buffer, "\xfe\xff", 2) != 0) {
        return;
    }
    input->decoder = iconv_open("UTF-8", input->buffer[0] == 0xff ? "UTF-16LE" : "UTF-16BE");
    input->is_utf16 = (intptr_t)input->decoder != -1;
    input->error_number = input->is_utf16 ? 0 : errno;
    input->has_ended = !input->is_utf16;
    input->end = 0;
}

void trace_input_refill(trace_input *input)
{
    input->end -= input->next;
    memmove(input->buffer, input->buffer + input->next, input->end);
    input->next = 0;
    if (!input->is_utf16) {
        input->end += read_raw(input, input->buffer + input->end, TRACE_INPUT_BYTES - input->end);
    }
    while (input->is_utf16 && input->end < TRACE_INPUT_BYTES && !input->has_ended) {
        read_utf16(input);
    }
}

bool trace_input_close(trace_input *input, trace_error *error)
{
    if (input->is_utf16) {
        iconv_close(input->decoder);
    }
    if (input->error_number != 0) {
        return TRACE_FAIL(error, 0, "%s",
                          input->error_number == EILSEQ ? "the file starts as UTF-16, but is not"
                                                        : strerror(input->error_number));
    }
    return trace_check_file_bytes(input->read_bytes, error);
}
