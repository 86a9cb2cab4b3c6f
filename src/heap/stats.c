#include "heap/guarded.h"
#include "heap/take.h"

/// The size of the first block of the highest class, which is the largest that the search can find.
ALLOT_INLINE uint32_t largest_findable(const allot_heap *heap)
{
    const list_tier tier = *map_of(heap, TIER_RANGED) != 0 ? TIER_RANGED : TIER_EXACT;
    const uint32_t map = *map_of(heap, tier);
    if (map == 0) {
        return 0;
    }
    const candidate found = first_of_highest(heap, tier, map);
    return found.end - found.start;
}

ALLOT_FUNCTION size_t allot_heap_largest_alloc(allot_heap *heap)
{
    if (ALLOT_GUARDS) {
        guard_empty_quarantine(allot_heap_ward(heap), ALLOT_CALLER);
    }
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const uint32_t bytes = largest_findable(heap);
    allot_lock_leave(&state_of(heap)->lock, key);
    const uint32_t added = HEADER_BYTES + ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARD_BACK_BYTES;
    return bytes < added ? 0U : bytes - added;
}

ALLOT_FUNCTION allot_stats allot_heap_stats(allot_heap *heap)
{
    heap_state *const state = state_of(heap);
    const allot_lock_key key = allot_lock_enter(&state->lock);
    const allot_stats stats =
        stats_from(state->total_bytes, state->block_bytes, &state->gauge, &state->failures);
    allot_lock_leave(&state->lock, key);
    if (ALLOT_GUARDS) {
        return allot_guard_stats(heap_guard_state(heap), stats);
    }
    return stats;
}

ALLOT_FUNCTION void allot_heap_reset_low_water(allot_heap *heap)
{
    heap_state *const state = state_of(heap);
    const allot_lock_key key = allot_lock_enter(&state->lock);
    gauge_reset_lowest(&state->gauge);
    allot_lock_leave(&state->lock, key);
    if (ALLOT_GUARDS) {
        allot_guard_reset_low_water(heap_guard_state(heap));
    }
}
