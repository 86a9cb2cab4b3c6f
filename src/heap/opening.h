/// Turning memory into a region, for the first and for those added later.
#ifndef ALLOT_HEAP_OPENING_H
#define ALLOT_HEAP_OPENING_H

#include "heap/guarded.h"
#include "heap/lists.h"

/// Whether `bytes` at `memory` can be a region. Its links must not be mistaken for list numbers.
ALLOT_INLINE bool is_usable(uintptr_t memory, size_t bytes)
{
    return memory >= LIST_COUNT && bytes >= ALLOT_HEAP_MIN_BYTES && bytes <= ALLOT_HEAP_MAX_BYTES &&
           memory + (bytes - 1U) > memory;
}

/// The first address from `address` up at which a block can start.
ALLOT_INLINE uintptr_t block_start_from(uintptr_t address)
{
    return address + padding_to(address + HEADER_BYTES, GRANULE_BYTES);
}

/// The last address before `limit` at which a block can end.
ALLOT_INLINE uintptr_t block_end_before(uintptr_t limit)
{
    return limit - limit % GRANULE_BYTES - HEADER_BYTES;
}

/// Makes one free block from `start` to an end marker at `end`, in a region of `total_bytes`.
ALLOT_STEP void open_region(allot_heap *heap, heap_ref start, heap_ref end, uint32_t total_bytes)
{
    heap_state *const state = state_of(heap);
    const uint32_t bytes = end - start;
    state->region_count += 1U;
    state->total_bytes += total_bytes;
    state->block_bytes += bytes;
    state->gauge.lowest += bytes;
    if (bytes / 8U > state->longest_eighths) {
        state->longest_eighths = bytes / 8U;
        state->longest_request = bytes - HEADER_BYTES;
    }
    mark_used(heap, end, 0, TAG_USED_AFTER_FREE);
    list_block(heap, start, end);
    if (ALLOT_SANITIZES) {
        guard_hide(heap_guard_state(heap), address_of(heap, start), bytes + HEADER_BYTES);
    }
}

#endif
