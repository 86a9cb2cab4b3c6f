#include "trace/input.h"

#include "trace/error.h"

#include <errno.h>
#include <string.h>

void trace_input_refill(trace_input *input)
{
    const size_t kept = input->end - input->next;
    memmove(input->buffer, input->buffer + input->next, kept);
    const size_t added = fread(input->buffer + kept, 1, sizeof input->buffer - kept, input->file);
    input->error_number = ferror(input->file) ? errno : 0;
    input->next = 0;
    input->end = kept + added;
    input->read_bytes += added;
    input->has_ended =
        input->end < sizeof input->buffer || input->read_bytes > TRACE_MAX_FILE_BYTES;
}

bool trace_input_check(const trace_input *input, trace_error *error)
{
    if (input->error_number != 0) {
        return TRACE_FAIL(error, 0, "%s", strerror(input->error_number));
    }
    return trace_check_file_bytes(input->read_bytes, error);
}
