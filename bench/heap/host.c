// The host build beside glibc's malloc.
#include "heap/heap_bench.h"

#include "parts/host_replay.h"

#include <allot/heap.h>

enum {
    REGION_BYTES = 512 << 20
};

static allot_instance *open_heap(void *memory, size_t bytes)
{
    return (allot_instance *)allot_heap_init(memory, bytes);
}

static inline void *step_heap(allot_instance *allocator, size_t alignment, trace_event event,
                              void *block)
{
    allot_heap *const heap = (allot_heap *)allocator;
    if (event.kind == TRACE_FREE) {
        allot_heap_free(heap, block);
        return NULL;
    }
    if (event.kind == TRACE_REALLOC) {
        return allot_heap_realloc(heap, block, event.bytes);
    }
    return alignment == 0 ? allot_heap_alloc(heap, event.bytes)
                          : allot_heap_aligned_alloc(heap, alignment, event.bytes);
}

static void run_heap(void *context)
{
    replay_on_host(context, step_heap);
}

void report_host(report *out, const trace_list *traces)
{
    const host_subject heap = {"", open_heap, run_heap, must_calloc(REGION_BYTES, 1), REGION_BYTES};
    report_begin_table(out, "On the host, in one thread: medians of interleaved runs", NULL);
    const event_times mean = race_on_traces(out, &heap, traces);
    report_event_times(out, &heap, "geometric mean of the traces", mean);
    race_on_generated(out, &heap, "random, 1,000 live blocks", workload_churn(1000, 100000, 0));
    race_on_generated(out, &heap, "random, 1,000,000 live blocks",
                      workload_churn(1000000, 1000000, 0));
    race_on_generated(out, &heap, "realloc growth", workload_growth(64, 50000));
    race_on_generated(out, &heap, "aligned to 64", workload_churn(1000, 100000, 64));
    report_end_table(out);
    free(heap.memory);
}
