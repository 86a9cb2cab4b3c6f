// A growing slab beside glibc's malloc, on the traces and on seeded workloads.
#include "allocators/allocators_bench.h"

#include "parts/host_replay.h"

#include <allot/slab.h>

enum {
    MEMORY_BYTES = 256 << 20
};

static allot_instance *open_slab(void *memory, size_t bytes)
{
    return (allot_instance *)allot_slab_init(allot_heap_init(memory, bytes));
}

static inline void *step_slab(allot_instance *allocator, size_t alignment, trace_event event,
                              void *block)
{
    allot_slab *const slab = (allot_slab *)allocator;
    if (event.kind == TRACE_FREE) {
        allot_slab_free(slab, block);
        return NULL;
    }
    if (event.kind == TRACE_REALLOC) {
        return allot_slab_realloc(slab, block, event.bytes);
    }
    return alignment == 0 ? allot_slab_alloc(slab, event.bytes)
                          : allot_slab_aligned_alloc(slab, alignment, event.bytes);
}

static void run_slab(void *context)
{
    replay_on_host(context, step_slab);
}

void report_slab_on_host(report *out, const trace_list *traces)
{
    const host_subject slab = {"slab, ", open_slab, run_slab, must_calloc(MEMORY_BYTES, 1),
                               MEMORY_BYTES};
    report_begin_table(out, "The slab on the host, with checks: time for each event", NULL);
    race_on_traces(out, &slab, traces);
    race_on_generated(out, &slab, "random, 1,000 live blocks", workload_churn(1000, 100000, 0));
    race_on_generated(out, &slab, "random, 1,000,000 live blocks",
                      workload_churn(1000000, 600000, 0));
    race_on_generated(out, &slab, "realloc growth", workload_growth(64, 50000));
    report_end_table(out);
    free(slab.memory);
}
