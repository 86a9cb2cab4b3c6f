/// Work for whichever malloc is preloaded. Each workload returns its figure, a cost.
#ifndef BENCH_THREADS_WORKLOADS_H
#define BENCH_THREADS_WORKLOADS_H

#include "support/parallel.h"
#include "support/support.h"

#include <stdbool.h>

/// `parameter` is the number that follows the workload's name on the command line.
typedef double workload(size_t parameter);

// pairs.c: ns of a thread's processor time for a free and a malloc, or for a realloc.
workload pairs_of_sizes_up_to, pairs_among_blocks, pairs_aligned_to, pairs_in_bursts_of;
workload zeroed_pairs_up_to, resizes_up_to;

// handoff.c: ns for a block that one thread allocates and another frees.
workload handoff_of_sizes_up_to, handoff_of_size, handoff_in_batches_of;

// latency.c: the 99.9th percentile in ns. The parameter is the MiB to touch and free first.
workload latency_of_any_magnitude, latency_of_any_size;

// bulk.c: ms of the process's processor time.
workload growth_by_steps_of, huge_callocs_of_mib, heap_of_gib, threads_that_inherit, brief_threads;

/// Writes a new block's first byte, as any program would.
static inline void *touched(void *block)
{
    if (block == NULL) {
        errx(EXIT_BROKEN, "out of memory");
    }
    *(volatile uint8_t *)block = 1;
    return block;
}

#endif
