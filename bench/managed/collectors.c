// Throughput and pauses on the host. Each run has a process of its own, and contenders take turns.
#include "managed/managed_bench.h"

#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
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

static collector_result run_apart(collector_run *run, const collector_job *job)
{
    collector_result *const shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    const pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        run(job, shared);
        _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        errx(EXIT_BROKEN, "a collector's run failed");
    }
    const collector_result result = *shared;
    munmap(shared, sizeof *shared);
    return result;
}

/// The best of the rounds: in ns an allocation, or in µs for the longest pause. Runs repeat and the
/// machine's own interruptions do not, so for pauses the best is taken window by window.
static figures race(const collector_job *job)
{
    collector_result best[CONTENDERS];
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t who = 0; who < CONTENDERS; who++) {
            const collector_result result = run_apart(runs[who], job);
            collector_result *const kept = &best[who];
            *kept = round == 0 ? result : *kept;
            kept->ns_an_allocation = fmin(kept->ns_an_allocation, result.ns_an_allocation);
            for (size_t i = 0; i < PAUSE_WINDOWS; i++) {
                kept->pauses.longest_ns[i] =
                    fmin(kept->pauses.longest_ns[i], result.pauses.longest_ns[i]);
            }
            if (result.checksum != best[ALLOT].checksum) {
                errx(EXIT_BROKEN, "two runs of a workload disagree");
            }
        }
    }
    figures out = {{0}};
    for (size_t who = 0; who < CONTENDERS; who++) {
        for (size_t i = 0; i < PAUSE_WINDOWS; i++) {
            out.of[who] = fmax(out.of[who], best[who].pauses.longest_ns[i] / 1e3);
        }
        out.of[who] = job->logs_pauses ? out.of[who] : best[who].ns_an_allocation;
    }
    return out;
}

/// Adds a row, whose bar is `share` of the better peer's figure, and returns Allot's.
static double report_race_of(report *out, workload kind, size_t live_mib, bool logs_pauses,
                             double share)
{
    // At 100 MiB, a timed run fills the memory that is not live three times over.
    const uint64_t allocations = kind == BINARY_TREES ? 40000000 : 14000000;
    const collector_job job = {kind, live_mib * MIB, live_mib * MIB * MEMORY_OVER_LIVE,
                               allocations / (logs_pauses ? 2 : 1) / (live_mib == 1 ? 4 : 1),
                               logs_pauses};
    const figures got = race(&job);
    const report_figure figure = {logs_pauses ? "us" : "ns/allocation", got.of[ALLOT],
                                  share * fmin(got.of[BOEHM], got.of[INCREMENTAL_BOEHM]), 1};
    report_case(out, figure, "%s: %s, %zu MiB live", logs_pauses ? "longest pause" : "time",
                kind == BINARY_TREES ? "binary trees" : "cyclic graph", live_mib);
    report_peer(out, "Boehm", got.of[BOEHM]);
    report_peer(out, "Boehm, incremental", got.of[INCREMENTAL_BOEHM]);
    return got.of[ALLOT];
}

void report_collectors(report *out)
{
    report_begin_table(out, "Collectors in three times the live bytes: throughput", NULL);
    for (workload kind = BINARY_TREES; kind <= CYCLIC_GRAPH; kind++) {
        report_race_of(out, kind, 1, false, 1 / 0.7);
        report_race_of(out, kind, 100, false, 1 / 0.7);
    }
    report_end_table(out);

    report_begin_table(out, "Collectors in three times the live bytes: pauses", NULL);
    for (workload kind = BINARY_TREES; kind <= CYCLIC_GRAPH; kind++) {
        report_race_of(out, kind, 1, true, 0);
        report_race_of(out, kind, 100, true, 0.1);
    }
    report_end_table(out);
}
