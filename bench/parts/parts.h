/// A benchmark as a list of parts that run on the traces, and the rows that parts share.
#ifndef BENCH_PARTS_PARTS_H
#define BENCH_PARTS_PARTS_H

#include "emulator/cycles.h"
#include "emulator/measure.h"
#include "report/report.h"
#include "report/timing.h"
#include "trace/trace.h"

#define UNIT_CYCLES "modelled cycles"

typedef struct named_trace {
    char name[64]; ///< Without directory or extension.
    trace_log log;
} named_trace;

typedef struct trace_list {
    named_trace *each;
    size_t count;
} trace_list;

/// Prints whole tables. All parts on the host run before any other, and start no thread.
typedef void bench_part(report *out, const trace_list *traces);

/// Runs the parts in order on the traces that `argv` names. Returns the benchmark's exit status.
int run_parts(const char *name, bench_part *const *parts, size_t count, int argc, char **argv);

/// Geometric means, and the worst of all.
trace_figures summarise(const trace_figures *figures, size_t count);

typedef trace_figures measurement(const image *program, const trace_log *trace);

/// Sets `figures`, one for each trace, and returns their summary.
trace_figures measure_traces(const char *image_name, const trace_list *traces, measurement *measure,
                             trace_figures *figures);

/// Adds rows for the mean and the worst of `calls`. `worst_bar` is 0 if there is none.
void report_cycles(report *out, const char *name, tally calls, double worst_bar);

/// Adds a row for the flash of an image, without the mem* functions, which any firmware has.
void report_flash(report *out, const char *name, const char *image_name);

/// One workload on the host, run three ways.
typedef struct host_race {
    timing_contender direct;
    timing_contender indirect; ///< Through allot_allocator. Left out if its `run` is NULL.
    timing_contender peer;
    const char *peer_name;
    size_t calls; ///< In one run.
} host_race;

/// Times the race, and adds a row for each of Allot's ways.
void report_race(report *out, const char *name, host_race race);

#endif
