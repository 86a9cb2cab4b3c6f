/// The page of `allot replay`.
#ifndef ALLOT_TOOL_HTML_REPLAY_PAGE_H
#define ALLOT_TOOL_HTML_REPLAY_PAGE_H

#include "subject.h"

/// Runs the replay that gave `result` once more. On failure prints the cause.
bool html_write_replay(const char *program, const char *path, subject *loaded,
                       const replay_result *result);

#endif
