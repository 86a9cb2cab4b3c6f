// The list heap beside glibc's malloc, on the traces. It is a baseline, and is expected to lose.
#include "allocators/allocators_bench.h"

#include "parts/host_replay.h"

#include <allot/list_heap.h>

enum {
    MEMORY_BYTES = 16 << 20
};

static allot_instance *open_list(void *memory, size_t bytes)
{
    return (allot_instance *)allot_list_heap_init(memory, bytes, ALLOT_FIRST_FIT);
}

/// Through allot_allocator, which gives the list heap a realloc.
static inline void *step_list(allot_instance *allocator, size_t alignment, trace_event event,
                              void *block)
{
    const allot_allocator list = allot_list_heap_as_allocator((allot_list_heap *)allocator);
    if (event.kind == TRACE_FREE) {
        allot_free(list, block);
        return NULL;
    }
    if (event.kind == TRACE_REALLOC) {
        return allot_realloc(list, block, 0, event.bytes); // It knows its blocks' old sizes.
    }
    return alignment == 0 ? allot_alloc(list, event.bytes)
                          : allot_aligned_alloc(list, alignment, event.bytes);
}

static void run_list(void *context)
{
    replay_on_host(context, step_list);
}

void report_list_on_host(report *out, const trace_list *traces)
{
    const host_subject list = {"list heap, ", open_list, run_list, must_calloc(MEMORY_BYTES, 1),
                               MEMORY_BYTES};
    report_begin_table(out, "The list heap on the host, with checks: time for each event", NULL);
    race_on_traces(out, &list, traces);
    report_end_table(out);
    free(list.memory);
}
