#include "traces.h"

#include <inttypes.h>

trace_log read_path(const char *path)
{
    trace_log trace;
    trace_error error;
    if (!trace_read(path, &trace, &error)) {
        fail_msg("line %" PRIu32 ": %s", error.line, error.cause);
    }
    return trace;
}

trace_log read_text(const char *text)
{
    write_trace(text);
    return read_path(TRACE_PATH);
}

replay_result replay_once(const trace_log *trace, const allocator_setup *setup, size_t heap_bytes)
{
    replayer runner = {0};
    replay_result result;
    replayer_run(&runner, trace, setup, heap_bytes, &result);
    replayer_release(&runner);
    return result;
}

const char *write_mtrace_log(void)
{
    static const char setting[] = "MALLOC_TRACE=" TRACE_PATH;
    assert_answer(
        RUN("/usr/bin/env", "LD_PRELOAD=libc_malloc_debug.so.0", setting, MTRACED_PROGRAM), 0, "");
    return MTRACED_PROGRAM;
}

void assert_event(const trace_event *event, trace_kind kind, unsigned slot, uint32_t bytes)
{
    assert_int_equal(event->kind, kind);
    assert_int_equal(event->slot, slot);
    assert_int_equal(event->bytes, bytes);
}

void assert_path_refused(const char *path, uint32_t line, const char *cause)
{
    trace_log trace;
    trace_error error;
    assert_false(trace_read(path, &trace, &error));
    assert_contains(error.cause, cause);
    assert_int_equal(error.line, line);
    assert_string_equal(error.name, path);
    assert_null(trace.events);
}

void assert_refused(const char *text, uint32_t line, const char *cause)
{
    write_trace(text);
    assert_path_refused(TRACE_PATH, line, cause);
}

void assert_caveat(const trace_log *trace, trace_caveat_kind kind, uint64_t count, uint32_t line)
{
    assert_int_equal(trace->caveats[kind].count, count);
    assert_int_equal(trace->caveats[kind].first_line, line);
}
