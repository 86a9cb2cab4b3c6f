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

/// Prints whole tables.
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

/// As image_own_flash_bytes counts it.
uint32_t flash_bytes_of(const char *image_name);

/// Adds a row for that.
void report_flash(report *out, const char *name, const char *image_name);

/// Adds rows for the mean cycles and the RAM of `what` on `where`. `bars` has their bars, or zeros.
void report_mean_and_ram(report *out, const char *what, const char *where, trace_figures figures,
                         trace_figures bars);

/// How many times to time a run of so many calls.
static inline size_t rounds_for(size_t calls)
{
    return calls > 1000000 ? 7 : 31;
}

/// One workload on the host, run three ways.
typedef struct host_race {
    timing_contender direct;
    timing_contender indirect; ///< Through allot_allocator.
    timing_contender peer;
    const char *peer_name;
    size_t calls; ///< In one run.
} host_race;

/// Times the race, and adds a row for each of Allot's ways.
void report_race(report *out, const char *name, host_race race);

#endif
