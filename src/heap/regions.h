/// Which region holds a place.
#ifndef ALLOT_HEAP_REGIONS_H
#define ALLOT_HEAP_REGIONS_H

#include "heap/layout.h"

/// The regions by rising base. The last is repeated to fill the table.
typedef struct region_table {
    heap_span spans[ALLOT_HEAP_MAX_REGIONS];
} region_table;

ALLOT_INLINE region_table *regions_of(const allot_heap *heap)
{
    return pointer_to(address_of(heap, state_of(heap)->region_table));
}

/// The span of the region with this index, which is below region_count.
ALLOT_INLINE heap_span span_numbered(const allot_heap *heap, uint32_t index)
{
    return state_of(heap)->region_count == 1 ? first_span(heap) : regions_of(heap)->spans[index];
}

/// The only span that can hold `ref`.
ALLOT_INLINE heap_span span_around(const allot_heap *heap, heap_ref ref)
{
    _Static_assert(ALLOT_HEAP_MAX_REGIONS == 8, "the search has three steps");
    if (state_of(heap)->region_count == 1) {
        return first_span(heap);
    }
    const heap_span *span = regions_of(heap)->spans;
    span = ref >= span[4].base ? span + 4 : span;
    span = ref >= span[2].base ? span + 2 : span;
    span = ref >= span[1].base ? span + 1 : span;
    return *span;
}

ALLOT_INLINE heap_ref first_block_of(const allot_heap *heap, heap_span span)
{
    const heap_state *const state = state_of(heap);
    if (span.base == handle_ref(heap)) {
        return state->first_block;
    }
    return span.base + (span.base == state->region_table ? (uint32_t)sizeof(region_table) : 0U);
}

/// Whether a block that was given to a caller can start at `start`.
ALLOT_INLINE bool can_hold_block(const allot_heap *heap, heap_span span, heap_ref start)
{
    if (ALLOT_CHECKS && GRANULE_BYTES > 8 &&
        (address_of(heap, start) + HEADER_BYTES) % GRANULE_BYTES != 0) {
        return false;
    }
    return can_start_at(span, start);
}

/// Where the memory that a region uses begins.
ALLOT_INLINE uintptr_t first_address_of(const allot_heap *heap, heap_span span)
{
    return span.base == handle_ref(heap) ? (uintptr_t)state_of(heap) - ALLOT_GUARD_STATE_BYTES
                                         : address_of(heap, span.base);
}

/// Where the header of `block` is, if it is a block. What is out of reach is put in the state.
ALLOT_INLINE heap_ref start_of(const allot_heap *heap, const void *block)
{
    const uintptr_t header = (uintptr_t)block - HEADER_BYTES;
    return within_reach(heap, header) ? ref_to(heap, header) : handle_ref(heap) - HEADER_BYTES;
}

#endif
