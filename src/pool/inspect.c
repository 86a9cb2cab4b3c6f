#include "pool/guarded.h"

ALLOT_FUNCTION size_t allot_pool_capacity(const allot_pool *pool)
{
    return pool->capacity;
}

ALLOT_FUNCTION size_t allot_pool_usable_size(allot_pool *pool, const void *block)
{
    if (ALLOT_GUARDS) {
        return allot_guard_usable_size(allot_pool_ward(pool), block, ALLOT_CALLER);
    }
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    if (!pool_is_live(pool, pool_index_of(pool, block))) {
        allot_pool_refuse_block(pool, block, key);
        return 0;
    }
    allot_lock_leave(&pool->lock, key);
    return pool->stride;
}

ALLOT_FUNCTION allot_stats allot_pool_stats(allot_pool *pool)
{
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const free_gauge gauge = {
        .lowest = pool->lowest_free * pool->stride,
        .above_lowest = (pool->free_blocks - pool->lowest_free) * pool->stride,
    };
    const allot_stats stats =
        stats_from(pool->total_bytes, pool->capacity * pool->stride, &gauge, &pool->failures);
    allot_lock_leave(&pool->lock, key);
    if (ALLOT_GUARDS) {
        return allot_guard_stats(guard_state_before(pool), stats);
    }
    return stats;
}

ALLOT_FUNCTION void allot_pool_reset_low_water(allot_pool *pool)
{
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    pool->lowest_free = pool->free_blocks;
    allot_lock_leave(&pool->lock, key);
    if (ALLOT_GUARDS) {
        allot_guard_reset_low_water(guard_state_before(pool));
    }
}
