/// Reading and replaying traces in a test.
#ifndef ALLOT_TESTS_TOOL_TRACES_H
#define ALLOT_TESTS_TOOL_TRACES_H

#include "engine/replay.h"
#include "support.h"

/// Both fail the test unless the trace is read.
trace_log read_path(const char *path);
trace_log read_text(const char *text);

replay_result replay_once(const trace_log *trace, const allocator_setup *setup, size_t heap_bytes);

/// Runs mtraced.c, with its log going to TRACE_PATH. Returns the program's path.
const char *write_mtrace_log(void);

void assert_event(const trace_event *event, trace_kind kind, unsigned slot, uint32_t bytes);
void assert_caveat(const trace_log *trace, trace_caveat_kind kind, uint64_t count, uint32_t line);

/// Reading fails at `line`, for a reason that holds `cause`.
void assert_path_refused(const char *path, uint32_t line, const char *cause);
void assert_refused(const char *text, uint32_t line, const char *cause);

#endif
