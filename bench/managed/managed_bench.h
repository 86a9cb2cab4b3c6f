/// The parts of the benchmark of managed memory.
#ifndef BENCH_MANAGED_MANAGED_BENCH_H
#define BENCH_MANAGED_MANAGED_BENCH_H

#include "report/report.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void report_collectors(report *out);
void report_counts(report *out);
void report_emulated(report *out);

enum {
    PAUSE_WINDOWS = 1 << 18
};

/// The longest allocation in each of the equal windows into which a run's allocations are cut.
typedef struct pause_log {
    uint64_t allocations_a_window;
    uint64_t allocations;
    double wall_ns;      ///< At the end of the last allocation.
    double read_wall_ns; ///< When `read_cpu_ns` was read.
    double read_cpu_ns;
    float longest_ns[PAUSE_WINDOWS];
} pause_log;

void start_pause_log(pause_log *log, uint64_t allocations);

/// After each allocation. All since the last one counts as its pause, barriers included.
void note_allocation(pause_log *log);

typedef enum workload {
    BINARY_TREES,
    CYCLIC_GRAPH,
} workload;

typedef struct collector_job {
    workload kind;
    size_t live_bytes; ///< As requested, without any collector's headers or rounding.
    size_t memory_bytes;
    uint64_t allocations;
    bool logs_pauses;
} collector_job;

typedef struct collector_result {
    double ns_an_allocation;
    uint64_t checksum;
    pause_log pauses;
} collector_result;

/// Each needs a process of its own.
typedef void collector_run(const collector_job *job, collector_result *result);
collector_run run_on_allot;
collector_run run_on_boehm;
collector_run run_on_incremental_boehm;

#endif
