/// The parts of the tool's benchmark, and what they share.
#ifndef BENCH_TOOL_TOOL_BENCH_H
#define BENCH_TOOL_TOOL_BENCH_H

#include "parts/parts.h"
#include "support/process.h"

bench_part report_replay_speed;
bench_part report_growth;
bench_part report_dumps;
bench_part report_plans;

/// Runs `allot` with `arguments`, which end in NULL, and drops its output. Exits unless it answers,
/// with status 0 or 1.
process_cost run_tool(const char *const *arguments);

/// Adds rows for `large`, and for how many times `small` it is. Its input was `times` as large.
void report_tool_growth(report *out, const char *name, process_cost small, process_cost large,
                        double times);

#endif
