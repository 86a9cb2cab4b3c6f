/// The parts of the benchmark of the debugging aids. Each has a file, and adds its own tables.
#ifndef BENCH_GUARDS_GUARDS_BENCH_H
#define BENCH_GUARDS_GUARDS_BENCH_H

#include "report/report.h"
#include "trace/trace.h"

void report_recorder(report *out, const trace_log *traces, size_t trace_count);
void report_steps(report *out);

#endif
