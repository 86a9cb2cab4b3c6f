/// The page of `allot replay`.
#ifndef ALLOT_TOOL_HTML_REPLAY_PAGE_H
#define ALLOT_TOOL_HTML_REPLAY_PAGE_H

#include "engine/replay.h"

/// Runs the replay that gave `result` once more. On failure prints the cause.
bool html_write_replay(const char *program, const char *path, replayer *runner,
                       const trace_log *trace, const allocator_setup *setup,
                       const replay_result *result);

#endif
