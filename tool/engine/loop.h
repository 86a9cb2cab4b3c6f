/// The loops over a trace's events: one for any allocator, and a short cut for the heap. Part of
/// build.c.
#ifndef ALLOT_TOOL_ENGINE_LOOP_H
#define ALLOT_TOOL_ENGINE_LOOP_H

#include "engine/build.h"

ALLOT_INLINE held_block hold(allot_allocator calls, const unsigned char *address, uint32_t bytes)
{
    return (held_block){(int32_t)(address - (const unsigned char *)calls.self), bytes};
}

ALLOT_INLINE size_t alignment_of_event(const trace_log *trace, size_t index)
{
    const uint32_t named = trace->alignments == NULL ? 0 : trace->alignments[index];
    return named > ALLOT_ALIGNMENT ? named : ALLOT_ALIGNMENT;
}

/// False if the event is a request that gets NULL.
ALLOT_STEP bool run_event(allot_allocator calls, const engine_run *run, size_t index)
{
    const trace_event event = run->trace->events[index];
    held_block *const block = &run->blocks[event.slot];
    if (event.kind == TRACE_FREE) {
        allot_free(calls, held_address(calls, *block));
        block->distance = 0;
        return true;
    }
    const size_t alignment = alignment_of_event(run->trace, index);
    const unsigned char *const address =
        event.kind == TRACE_ALLOC ? calls.operations->alloc(calls.self, alignment, event.bytes)
                                  : allot_aligned_realloc(calls, held_address(calls, *block),
                                                          block->bytes, alignment, event.bytes);
    if (address != NULL) {
        *block = hold(calls, address, event.bytes);
    }
    return address != NULL;
}

ALLOT_APART size_t run_on_any(allot_allocator calls, engine_run *run, size_t first, size_t end)
{
    size_t i = first;
    while (i < end && run_event(calls, run, i)) {
        i++;
    }
    return i;
}

/// An event in one register.
typedef union packed_event {
    uint64_t bits;
    trace_event event;
} packed_event;

ALLOT_INLINE trace_event unpack(uint64_t bits)
{
    return (packed_event){.bits = bits}.event;
}

ALLOT_INLINE uint64_t pack(const trace_event *event)
{
    return (packed_event){.event = *event}.bits;
}

ALLOT_FLATTEN ALLOT_APART void *realloc_apart(allot_heap *heap, int32_t distance, size_t bytes)
{
    return allot_heap_realloc(heap, (unsigned char *)heap + distance, bytes);
}

/// For events that name no alignment, with the heap's calls inlined. It reads two events past
/// `end`: most of the time goes on mispredicted branches, which loading ahead settles sooner.
ALLOT_INLINE const trace_event *run_ahead(allot_allocator calls, held_block *blocks,
                                          const trace_event *at, const trace_event *end)
{
    allot_heap *const heap = (allot_heap *)calls.self;
    uint64_t now = pack(at);
    uint64_t next = pack(at + 1);
    int32_t distance = blocks[at->slot].distance;
    for (; at != end; at++) {
        uint64_t after_next = pack(at + 2);
        int32_t next_distance = blocks[unpack(next).slot].distance;
        __asm__("" : "+r"(after_next), "+r"(next_distance), "+r"(now) : : "memory");
        const trace_event event = unpack(now);
        if (event.kind == TRACE_FREE) {
            // The block is live and in the only region, so this is all there is to a free.
            blocks[event.slot].distance = 0;
            const heap_ref start = handle_ref(heap) + (uint32_t)distance - HEADER_BYTES;
            (void)release(heap, first_span(heap), start);
        } else {
            const unsigned char *const address = ALLOT_LIKELY(event.kind == TRACE_ALLOC)
                                                     ? allot_heap_alloc(heap, event.bytes)
                                                     : realloc_apart(heap, distance, event.bytes);
            if (ALLOT_UNLIKELY(address == NULL)) {
                break;
            }
            const held_block held = hold(calls, address, event.bytes);
            blocks[event.slot] = held;
            const bool is_next = (uint32_t)unpack(next).slot == (uint32_t)event.slot;
            next_distance = is_next ? held.distance : next_distance;
        }
        now = next;
        next = after_next;
        distance = next_distance;
    }
    return at;
}

ALLOT_FLATTEN static size_t run_on_heap(allot_allocator calls, engine_run *run, size_t first,
                                        size_t end)
{
    if (ALLOT_CHECKS != 0 || run->trace->alignments != NULL || end - first <= 2) {
        return run_on_any(calls, run, first, end);
    }
    const trace_event *const events = run->trace->events;
    const size_t reached =
        (size_t)(run_ahead(calls, run->blocks, events + first, events + end - 2) - events);
    return reached < end - 2 ? reached : run_on_any(calls, run, reached, end);
}

/// As allot_walk, for the free blocks alone, and without checking what no trace can damage.
static bool walk_heap_holes(allot_allocator calls, allot_visitor *visit, void *context)
{
    const allot_heap *const heap = (const allot_heap *)calls.self;
    const uint32_t untag = ~(uint32_t)TAG_MASK;
    for (heap_ref start = state_of(heap)->first_block; start != end_marker_of(first_span(heap));) {
        const uint32_t header = *header_at(heap, start);
        if ((header & TAG_USED) != 0) {
            start += read_used(heap, start) & untag;
            continue;
        }
        const size_t bytes = (header & untag) - start;
        visit(&(allot_block){.address = payload_at(heap, start),
                             .usable_bytes = bytes - HEADER_BYTES,
                             .total_bytes = bytes},
              context);
        start = header & untag;
    }
    return true;
}

#endif
