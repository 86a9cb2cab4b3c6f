/// The loop over a trace's events, written once and specialised by the compiler. Part of build.c.
#ifndef ALLOT_TOOL_ENGINE_LOOP_H
#define ALLOT_TOOL_ENGINE_LOOP_H

#include "engine/build.h"

typedef enum loop_mode {
    LOOP_ANY,
    LOOP_LIST,
    LOOP_PLAIN_HEAP, ///< No event names an alignment.
} loop_mode;

/// Runs one event. False if it is a request that gets NULL.
ALLOT_INLINE bool run_event(allot_allocator calls, loop_mode mode, trace_event event,
                            size_t alignment, held_block *block)
{
    allot_heap *const heap = (allot_heap *)calls.self;
    const bool is_direct = mode == LOOP_PLAIN_HEAP;
    if (event.kind == TRACE_FREE) {
        is_direct ? allot_heap_free(heap, block->address) : allot_free(calls, block->address);
        block->address = NULL;
        return true;
    }
    void *address = NULL;
    if (ALLOT_LIKELY(event.kind == TRACE_ALLOC)) {
        address = is_direct ? allot_heap_alloc(heap, event.bytes)
                            : calls.operations->alloc(calls.self, alignment, event.bytes);
    } else {
        address =
            allot_aligned_realloc(calls, block->address, block->bytes, alignment, event.bytes);
    }
    if (ALLOT_UNLIKELY(address == NULL)) {
        return false;
    }
    *block = (held_block){address, event.bytes};
    return true;
}

ALLOT_INLINE size_t run_events(allot_allocator calls, loop_mode mode, engine_run *run, size_t first,
                               size_t end)
{
    const trace_event *const events = run->trace->events;
    const uint32_t *const alignments = mode == LOOP_PLAIN_HEAP ? NULL : run->trace->alignments;
    held_block *const blocks = run->blocks;
    for (size_t i = first; i < end; i++) {
        const trace_event event = events[i];
        const size_t alignment =
            alignments != NULL && alignments[i] > ALLOT_ALIGNMENT ? alignments[i] : ALLOT_ALIGNMENT;
        const bool is_served = run_event(calls, mode, event, alignment, &blocks[event.slot]);
        if (mode == LOOP_LIST) {
            const allot_search_lengths lengths =
                allot_list_heap_search_lengths((allot_list_heap *)calls.self);
            run->search_steps += lengths.last;
            run->longest_search = lengths.longest;
        }
        if (!is_served && mode == LOOP_LIST && event.bytes == 0) {
            run->refused_zeros++;
        } else if (!is_served) {
            return i;
        }
    }
    return end;
}

ALLOT_APART size_t run_on_any(allot_allocator calls, engine_run *run, size_t first, size_t end)
{
    return run_events(calls, LOOP_ANY, run, first, end);
}

static size_t run_on_list(allot_allocator calls, engine_run *run, size_t first, size_t end)
{
    return run_events(calls, LOOP_LIST, run, first, end);
}

ALLOT_FLATTEN static size_t run_on_heap(allot_allocator calls, engine_run *run, size_t first,
                                        size_t end)
{
    return run->trace->alignments == NULL ? run_events(calls, LOOP_PLAIN_HEAP, run, first, end)
                                          : run_on_any(calls, run, first, end);
}

#endif
