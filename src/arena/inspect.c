#include "arena/layout.h"

ALLOT_FUNCTION allot_stats allot_arena_stats(allot_arena *arena)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const uint32_t free_bytes = arena_free_bytes(arena);
    const uint32_t lowest = arena->lowest_free < free_bytes ? arena->lowest_free : free_bytes;
    const free_gauge gauge = {.lowest = lowest, .above_lowest = free_bytes - lowest};
    const uint32_t block_bytes = arena->chunk.used_before + arena_used(arena) + free_bytes;
    const allot_stats stats =
        stats_from(arena->chunk.total_bytes, block_bytes, &gauge, &arena->failures);
    allot_lock_leave(&arena->lock, key);
    return stats;
}

ALLOT_FUNCTION void allot_arena_reset_low_water(allot_arena *arena)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    arena->lowest_free = UINT32_MAX;
    allot_lock_leave(&arena->lock, key);
}
