// Throughput and pauses on the host. Each run has a process of its own, and contenders take turns.
#include "managed/managed_bench.h"

#include "support/process.h"
#include "support/support.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MIB = 1 << 20,
    MEMORY_OVER_LIVE = 3,
    ROUNDS = 3,
};

enum {
    ALLOT,
    BOEHM,
    INCREMENTAL_BOEHM,
    CONTENDERS
};

static collector_run *const runs[CONTENDERS] = {run_on_allot, run_on_boehm,
                                                run_on_incremental_boehm};

typedef struct figures {
    double of[CONTENDERS];
} figures;

/// `result` is in shared memory. On the stack, Boehm's collector would have to scan it.
static void run_apart(collector_run *run, const collector_job *job, collector_result *result)
{
    memset(result, 0, sizeof *result);
    const pid_t child = must_fork();
    if (child == 0) {
        run(job, result);
        _exit(0);
    }
    must_await(child, 0, "a collector's run");
}

static double longest_pause_ns(const pause_log *log)
{
    float longest = 0;
    for (size_t i = 0; i < PAUSE_WINDOWS; i++) {
        longest = fmaxf(longest, log->longest_ns[i]);
    }
    return (double)longest;
}

/// A run repeats and the machine's own interruptions do not, so the better pause is kept window by
/// window. Boehm's incremental mode goes by the clock and does not repeat, so its better run is.
static void keep_better(collector_result *kept, const collector_result *next, bool repeats)
{
    kept->ns_an_allocation = fmin(kept->ns_an_allocation, next->ns_an_allocation);
    for (size_t i = 0; repeats && i < PAUSE_WINDOWS; i++) {
        kept->pauses.longest_ns[i] = fminf(kept->pauses.longest_ns[i], next->pauses.longest_ns[i]);
    }
    if (longest_pause_ns(&next->pauses) < longest_pause_ns(&kept->pauses)) {
        kept->pauses = next->pauses;
    }
}

/// The best of the rounds: in ns an allocation, or in µs for the longest pause. The incremental
/// mode is the slower by far, so it enters only for its pauses.
static figures race(workload kind, size_t live_mib, bool logs_pauses)
{
    // At 100 MiB, a timed run fills the memory that is not live three times over.
    const uint64_t allocations = kind == BINARY_TREES ? 40000000 : 14000000;
    const collector_job job = {kind, live_mib * MIB, live_mib * MIB * MEMORY_OVER_LIVE,
                               allocations / (logs_pauses ? 2 : 1) / (live_mib == 1 ? 4 : 1),
                               logs_pauses};
    const size_t contenders = logs_pauses ? CONTENDERS : INCREMENTAL_BOEHM;
    const size_t bytes = (CONTENDERS + 1) * sizeof(collector_result);
    collector_result *const best =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (best == MAP_FAILED) {
        err(EXIT_BROKEN, "cannot map the results");
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t who = 0; who < contenders; who++) {
            collector_result *const result = &best[round == 0 ? who : CONTENDERS];
            run_apart(runs[who], &job, result);
            keep_better(&best[who], result, who != INCREMENTAL_BOEHM);
            if (result->checksum != best[ALLOT].checksum) {
                errx(EXIT_BROKEN, "two runs of a workload disagree");
            }
        }
    }
    figures out = {{0}};
    for (size_t who = 0; who < contenders; who++) {
        out.of[who] =
            logs_pauses ? longest_pause_ns(&best[who].pauses) / 1e3 : best[who].ns_an_allocation;
    }
    munmap(best, bytes);
    return out;
}

static const char *name_of(workload kind)
{
    return kind == BINARY_TREES ? "binary trees" : "cyclic graph";
}

static void report_time(report *out, workload kind, size_t live_mib)
{
    const figures got = race(kind, live_mib, false);
    report_case(out, (report_figure){"ns/allocation", got.of[ALLOT], got.of[BOEHM] / 0.7, 1},
                "time: %s, %zu MiB live", name_of(kind), live_mib);
    report_peer(out, "Boehm", got.of[BOEHM]);
}

/// The bar is `share` of the better peer's pause, or 0 for none. Returns Allot's.
static double report_pause(report *out, workload kind, size_t live_mib, double share)
{
    const figures got = race(kind, live_mib, true);
    const double bar = share * fmin(got.of[BOEHM], got.of[INCREMENTAL_BOEHM]);
    report_case(out, (report_figure){"us", got.of[ALLOT], bar, 1},
                "longest pause: %s, %zu MiB live", name_of(kind), live_mib);
    report_peer(out, "Boehm", got.of[BOEHM]);
    report_peer(out, "Boehm, incremental", got.of[INCREMENTAL_BOEHM]);
    return got.of[ALLOT];
}

void report_collectors(report *out)
{
    report_begin_table(out, "Collectors in three times the live bytes: throughput", NULL);
    for (workload kind = BINARY_TREES; kind <= CYCLIC_GRAPH; kind++) {
        report_time(out, kind, 1);
        report_time(out, kind, 100);
    }
    report_end_table(out);

    report_begin_table(out, "Collectors in three times the live bytes: pauses", NULL);
    for (workload kind = BINARY_TREES; kind <= CYCLIC_GRAPH; kind++) {
        const double small_us = report_pause(out, kind, 1, 0);
        const double large_us = report_pause(out, kind, 100, 0.1);
        report_case(out, (report_figure){"times", large_us / small_us, 1, 2},
                    "growth of the longest pause: %s, 1 to 100 MiB", name_of(kind));
    }
    report_end_table(out);
}
