#include "trace/trace.h"

#include "trace/builder.h"
#include "trace/error.h"
#include "trace/input.h"
#include "trace/recording.h"
#include "trace/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/// In a pipe or a very long log, a recording shows only once the text before it has been read.
static bool read_text_or_later_recording(trace_input *input, trace_builder *builder,
                                         trace_error *error)
{
    const trace_builder empty = *builder;
    if (!trace_read_text(input, builder, error)) {
        return false;
    }
    if (trace_input_peek(input, 1).count == 0) {
        return true;
    }
    trace_log text = trace_builder_finish(builder);
    *builder = empty;
    trace_builder_note(builder, TRACE_CHATTER_LINES,
                       text.caveats[TRACE_CHATTER_LINES].count + text.event_count, 1);
    trace_release(&text);
    return trace_read_recording(input, builder, error);
}

static bool read_events(FILE *file, bool is_regular, trace_builder *builder, trace_error *error)
{
    trace_input input;
    trace_input_open(&input, file);
    // Anything may come first: a log's text, or the rest of the target's RAM.
    const bool is_recording = trace_is_recording(trace_input_peek(&input, TRACE_INPUT_BYTES)) ||
                              (is_regular && trace_file_has_recording(file));
    const bool read = is_recording ? trace_read_recording(&input, builder, error)
                                   : read_text_or_later_recording(&input, builder, error);
    // A reader takes a failed input for one that ends, so this is the truer cause.
    return trace_input_close(&input, error) && read;
}

static bool check_events(const trace_log *trace, bool is_script, trace_error *error)
{
    if (trace->event_count == 0) {
        return TRACE_FAIL(error, 0, "the trace has no events%s",
                          trace->caveats[TRACE_UNKNOWN_FREES].count != 0
                              ? " but frees of blocks that it never allocates"
                              : "; expected lines such as `a 1 64`, an mtrace log or a recording");
    }
    for (size_t kind = 0; is_script && kind < TRACE_CAVEAT_KINDS; kind++) {
        if (trace->caveats[kind].count != 0) {
            return TRACE_FAIL(error, trace->caveats[kind].first_line,
                              "only a complete list of calls will do here; `allot replay` reads "
                              "captures that have gaps or failures");
        }
    }
    return true;
}

static bool read_file(FILE *file, trace_builder *builder, trace_log *trace, trace_error *error)
{
    // A pipe has no size, and is measured as it is read.
    struct stat status;
    const bool is_regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    if (is_regular && !trace_check_file_bytes((uint64_t)status.st_size, error)) {
        return false;
    }

    builder->trace.name = error->name;
    const bool read = read_events(file, is_regular, builder, error);
    *trace = trace_builder_finish(builder);
    if (read && check_events(trace, builder->is_script, error)) {
        return true;
    }
    trace_release(trace);
    return false;
}

static bool read_path(const char *path, trace_builder *builder, trace_log *trace,
                      trace_error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    *trace = (trace_log){0};
    *error = (trace_error){.name = is_stdin ? "standard input" : path};
    if (is_stdin) {
        return read_file(stdin, builder, trace, error);
    }

    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return TRACE_FAIL(error, 0, "%s", strerror(errno));
    }
    const bool read = read_file(file, builder, trace, error);
    fclose(file);
    return read;
}

bool trace_read(const char *path, trace_log *trace, trace_error *error)
{
    trace_builder builder = {.max_events = TRACE_MAX_EVENTS};
    return read_path(path, &builder, trace, error);
}

bool trace_read_script(const char *path, uint32_t max_events, trace_log *trace, trace_error *error)
{
    trace_builder builder = {.max_events = max_events, .is_script = true};
    return read_path(path, &builder, trace, error);
}

void trace_release(trace_log *trace)
{
    free(trace->events);
    free(trace->origins);
    free(trace->sites);
    free(trace->times);
    free(trace->alignments);
    free(trace->owners);
    free(trace->site_names);
    *trace = (trace_log){0};
}
