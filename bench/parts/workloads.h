/// Sequences of events for the host: the traces, and seeded ones beyond what those cover.
#ifndef BENCH_PARTS_WORKLOADS_H
#define BENCH_PARTS_WORKLOADS_H

#include "trace/trace.h"

typedef struct workload {
    trace_event *events; ///< The caller frees those of a generated workload.
    size_t event_count;
    size_t untimed_events; ///< The first so many only set the scene.
    size_t slot_count;
    size_t alignment; ///< Of every alloc, or 0 for the heap's own.
} workload;

/// Borrows the trace's events.
workload workload_of_trace(const trace_log *trace);

/// Allocates `live_blocks` of 1 to 256 bytes, untimed, then replaces random ones `steps` times.
workload workload_churn(uint32_t live_blocks, size_t steps, size_t alignment);

/// Grows `buffers` in random order by half at a time, from 16 bytes to 64 KiB, and starts over.
workload workload_growth(uint32_t buffers, size_t steps);

#endif
