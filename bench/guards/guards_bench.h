/// The parts of the benchmark of the debugging aids. Each has a file, and adds its own tables.
#ifndef BENCH_GUARDS_GUARDS_BENCH_H
#define BENCH_GUARDS_GUARDS_BENCH_H

#include "parts/parts.h"

bench_part report_guards, report_recorder, report_steps;

#endif
