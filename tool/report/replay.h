/// Writes the result of a replay. docs/replay.md explains each figure.
#ifndef ALLOT_TOOL_REPORT_REPLAY_H
#define ALLOT_TOOL_REPORT_REPLAY_H

#include "engine/replay.h"
#include "trace/trace.h"

#include <jansson.h>
#include <stdio.h>

void report_replay_text(FILE *out, const trace_log *trace, const replay_result *result);

json_t *report_replay_json(const trace_log *trace, const replay_result *result);

#endif
