#include "heap/attempt.h"
#include "heap/opening.h"
#include "heap/regions.h"

ALLOT_INLINE bool overlaps_a_region(const allot_heap *heap, uintptr_t memory, size_t bytes)
{
    for (uint32_t i = 0; i < state_of(heap)->region_count; i++) {
        const heap_span span = span_numbered(heap, i);
        const uintptr_t first = first_address_of(heap, span);
        const uintptr_t last = address_of(heap, end_marker_of(span)) + (HEADER_BYTES - 1U);
        if (memory <= last && first <= memory + (bytes - 1U)) {
            return true;
        }
    }
    return false;
}

/// Enters `span` in the region table, which the second region holds at its base.
ALLOT_INLINE void enter_span(allot_heap *heap, heap_span span)
{
    heap_state *const state = state_of(heap);
    if (state->region_count == 1) {
        state->region_table = span.base;
        regions_of(heap)->spans[0] = first_span(heap);
    }
    heap_span *const spans = regions_of(heap)->spans;
    uint32_t place = state->region_count;
    for (; place > 0 && spans[place - 1U].base > span.base; place--) {
        spans[place] = spans[place - 1U];
    }
    spans[place] = span;
    for (uint32_t i = state->region_count + 1U; i < ALLOT_HEAP_MAX_REGIONS; i++) {
        spans[i] = spans[i - 1U];
    }
}

ALLOT_FUNCTION allot_region_status allot_heap_add_region_unlocked(allot_heap *heap, void *region,
                                                                  size_t bytes)
{
    const uintptr_t memory = (uintptr_t)region;
    const heap_state *const state = state_of(heap);
    if (!is_usable(memory, bytes)) {
        return ALLOT_REGION_UNUSABLE;
    }
    if (overlaps_a_region(heap, memory, bytes)) {
        return ALLOT_REGION_OVERLAPS;
    }
    if (state->region_count == ALLOT_HEAP_MAX_REGIONS) {
        return ALLOT_REGION_TOO_MANY;
    }
    if (!within_reach(heap, memory - 1U) || !within_reach(heap, memory + (bytes - 1U))) {
        return ALLOT_REGION_TOO_FAR;
    }
    const heap_ref base = ref_to(heap, block_start_from(memory));
    const heap_ref start = base + (state->region_count == 1 ? (uint32_t)sizeof(region_table) : 0U);
    const heap_ref end = ref_to(heap, block_end_before(memory + bytes));
    if (list_number(class_of(end - start)) >= list_count(heap)) {
        return ALLOT_REGION_TOO_LARGE;
    }
    if (ALLOT_SANITIZES) {
        guard_add_memory(heap_guard_state(heap), region, bytes);
    }
    enter_span(heap, (heap_span){.base = base, .eighths = (end - base) / 8U});
    open_region(heap, start, end, (uint32_t)bytes);
    return ALLOT_REGION_ADDED;
}

ALLOT_FUNCTION allot_region_status allot_heap_add_region(allot_heap *heap, void *memory,
                                                         size_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const allot_region_status status = allot_heap_add_region_unlocked(heap, memory, bytes);
    allot_lock_leave(&state_of(heap)->lock, key);
    return status;
}

ALLOT_FUNCTION bool allot_heap_overlaps(allot_heap *heap, const void *memory, size_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const bool overlaps = overlaps_a_region(heap, (uintptr_t)memory, bytes);
    allot_lock_leave(&state_of(heap)->lock, key);
    return overlaps;
}
