// Measures liballot-malloc beside Debian's glibc, mimalloc, jemalloc and tcmalloc.
#include "report/report.h"
#include "support/support.h"
#include "threads/contenders.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

typedef struct row {
    const char *name;
    const char *workload;
    const char *parameter;
    double bar; ///< As a multiple of the best peer's figure, or 0.
    tuning settings;
} row;

static const row pairs[] = {
    {"pairs, random sizes to 1 KiB", "pairs_of_sizes_up_to", "1024", 1, AS_INSTALLED},
    {"pairs, among 100,000 blocks", "pairs_among_blocks", "100000", 0, AS_INSTALLED},
    {"pairs, random sizes to 8 KiB", "pairs_of_sizes_up_to", "8192", 0, AS_INSTALLED},
    {"pairs, random sizes to 64 KiB", "pairs_of_sizes_up_to", "65536", 0, AS_INSTALLED},
    {"pairs, aligned to 64", "pairs_aligned_to", "64", 0, AS_INSTALLED},
    {"pairs, in bursts of 10,000", "pairs_in_bursts_of", "10000", 0, AS_INSTALLED},
    {"pairs, by calloc", "zeroed_pairs_up_to", "1024", 0, AS_INSTALLED},
    {"realloc by halves, to 16 KiB", "resizes_up_to", "16384", 0, AS_INSTALLED},
};

static const row handoffs[] = {
    {"handoff, random sizes to 1 KiB", "handoff_of_sizes_up_to", "1024", 1 / 1.3, AS_INSTALLED},
    {"handoff, the same, 64 at a time", "handoff_in_batches_of", "64", 1 / 1.3, AS_INSTALLED},
    {"handoff, 64 bytes", "handoff_of_size", "64", 1 / 1.3, AS_INSTALLED},
};

static const row latencies[] = {
    {"p99.9, any size, peers as installed", "latency_of_any_size", "0", 0.1, ALLOT_REAL_TIME},
    {"p99.9, any size, peers keep memory", "latency_of_any_size", "320", 1, ALL_KEEP_MEMORY},
    {"p99.9, any magnitude, as installed", "latency_of_any_magnitude", "0", 0.1, ALLOT_REAL_TIME},
    {"p99.9, any magnitude, keep memory", "latency_of_any_magnitude", "128", 1, ALL_KEEP_MEMORY},
};

static const row bulk[] = {
    {"realloc by steps of 4 KiB", "growth_by_steps_of", "4096", 0, AS_INSTALLED},
    {"sparse calloc of 64 MiB", "huge_callocs_of_mib", "64", 0, AS_INSTALLED},
    {"a heap of 4 GiB", "heap_of_gib", "4", 0, AS_INSTALLED},
    {"64 threads that come and go", "threads_that_inherit", "64", 0, AS_INSTALLED},
    {"1,000 brief threads", "brief_threads", "1000", 0, AS_INSTALLED},
};

static const char *const programs[][8] = {
    {"lua5.4", "trees.lua"},
    {"jq", "-n", "-f", "orders.jq"},
    {"sqlite3", ":memory:", ".read ledger.sql"},
    {"python3", "index.py"},
    {"gcc", "-O2", "-S", "-o", "-", "-xc", "interpreter.txt"},
};

enum {
    ROUNDS = 5,
    PROGRAM_ROUNDS = 11,
    START_ROUNDS = 101,
};

static double best_peer(const double *figures)
{
    double best = INFINITY;
    for (contender who = GLIBC; who < CONTENDERS; who++) {
        best = fmin(best, figures[who]);
    }
    return best;
}

static void add_case(report *out, const char *name, const char *unit, const double *figures,
                     double bar)
{
    const report_figure figure = {unit, figures[ALLOT], floor(bar * 100) / 100, 1};
    report_case(out, figure, "%s%s", name, unit[0] == 'M' ? ", peak" : "");
    for (contender who = GLIBC; who < CONTENDERS; who++) {
        report_peer(out, contender_names[who], figures[who]);
    }
}

static void add_table(report *out, const char *title, const char *unit, const char *workload,
                      const row *rows, size_t count)
{
    report_begin_table(out, title, NULL);
    for (const row *next = rows; next != rows + count; next++) {
        const char *const command[] = {workload, next->workload, next->parameter, NULL};
        const contest result = contenders_run(command, next->settings, next->bar != 0 ? ROUNDS : 3);
        add_case(out, next->name, unit, result.printed, next->bar * best_peer(result.printed));
    }
    report_end_table(out);
}

static void add_programs(report *out)
{
    report_begin_table(out, "Real programs: processor time and peak resident memory", NULL);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *const name = programs[i][0];
        const contest result = contenders_run(programs[i], AS_INSTALLED, PROGRAM_ROUNDS);
        if (result.different_outputs != 0) {
            errx(EXIT_BROKEN, "%s does not always give the same output", name);
        }
        add_case(out, name, "ms", result.milliseconds, 1.03 * best_peer(result.milliseconds));
        add_case(out, name, "MiB", result.peak_mib, 1.15 * result.peak_mib[GLIBC]);
    }
    const contest start =
        contenders_run((const char *[]){"ls", "trees.lua", NULL}, AS_INSTALLED, START_ROUNDS);
    double microseconds[CONTENDERS];
    for (contender who = 0; who < CONTENDERS; who++) {
        microseconds[who] = 1e3 * start.milliseconds[who];
    }
    add_case(out, "ls, for start-up", "us", microseconds, 0);
    add_case(out, "ls, for start-up", "MiB", start.peak_mib, 0);
    report_end_table(out);
}

static bool is_wanted(const char *only, const char *table)
{
    return only == NULL || strcmp(only, table) == 0;
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc > 5 || chdir(argv[3]) != 0) {
        errx(EXIT_BROKEN, "usage: bench_threads LIBRARY WORKLOAD PROGRAMS_DIRECTORY (absolute) "
                          "[pairs|handoff|latency|programs|other]");
    }
    const char *const workload = argv[2];
    const char *const only = argv[4];
    contenders_prepare(argv[1], workload);
    report *const out = report_open("threads");
    if (is_wanted(only, "pairs")) {
        add_table(out, "Two threads, each with its own blocks: a free and a malloc", "ns", workload,
                  pairs, COUNT_OF(pairs));
    }
    if (is_wanted(only, "handoff")) {
        add_table(out, "One thread allocates and another frees: a block", "ns", workload, handoffs,
                  COUNT_OF(handoffs));
    }
    if (is_wanted(only, "latency")) {
        add_table(out, "Real-time mode: free, malloc and first write, with sizes to 128 KiB", "ns",
                  workload, latencies, COUNT_OF(latencies));
    }
    if (is_wanted(only, "programs")) {
        add_programs(out);
    }
    if (is_wanted(only, "other")) {
        add_table(out, "Other work: processor time", "ms", workload, bulk, COUNT_OF(bulk));
    }
    return report_close(out);
}
