/// Taking a block, for the entry points with guards and without.
#ifndef ALLOT_POOL_TAKE_H
#define ALLOT_POOL_TAKE_H

#include "pool/layout.h"

/// When a group runs out is hard to predict. That costs a large core more than a mask does, and a
/// small core nothing.
ALLOT_INLINE void pool_unlist_if_empty(allot_pool *pool, const pool_group *first)
{
    if (sizeof(uintptr_t) > sizeof(uint32_t)) {
        pool->head ^= (pool->head ^ first->next) & (0U - (uint32_t)(first->free_bits == 0));
    } else if (first->free_bits == 0) {
        pool->head = first->next;
    }
}

/// Accounts for the block, releases the lock and returns the block.
ALLOT_INLINE void *pool_hand_out(allot_pool *pool, uint32_t index, allot_lock_key key)
{
    const uint32_t left = pool->free_blocks - 1U;
    pool->free_blocks = left;
    if (left < pool->lowest_free) {
        pool->lowest_free = left;
    }
    pool_note_change(pool);
    allot_lock_leave(&pool->lock, key);
    return pool_block_at(pool, index);
}

/// With guards, a whole shell, and a lack of one is left to them to report.
ALLOT_INLINE void *pool_take_block(allot_pool *pool)
{
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const pool_link link = pool->head;
    if (ALLOT_LIKELY(link != 0)) {
        pool_group *const group = pool_group_at(pool, link);
        const uint32_t bits = group->free_bits;
        const uint32_t index = pool_index_at(link) + trailing_zeros(bits);
        group->free_bits = bits & (bits - 1U);
        pool_unlist_if_empty(pool, group);
        return pool_hand_out(pool, index, key);
    }
    if (ALLOT_GUARDS && pool->free_blocks == 0) {
        allot_lock_leave(&pool->lock, key);
        return NULL;
    }
    if (pool->free_blocks == 0) {
        return allot_pool_refuse_request(pool, pool->stride, pool->alignment, key);
    }
    const uint32_t index = pool->opened++;
    pool_group_of(pool, index)->free_bits = 0;
    return pool_hand_out(pool, index, key);
}

#endif
