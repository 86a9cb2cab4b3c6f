#include "pool/guarded.h"

ALLOT_FUNCTION void GUARD_RENAMES(allot_pool_free, allot_pool_free_shell)(allot_pool *pool,
                                                                          void *block)
{
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const uint32_t opened = pool->opened;
    const uint32_t index = opaque(pool_index_of(pool, block));
    if (ALLOT_UNLIKELY(index >= opened)) {
        allot_pool_refuse_block(pool, block, key);
        return;
    }
    const uint32_t bit = pool_bit_for(index);
    pool_group *const group = pool_group_of(pool, index);
    const uint32_t bits = group->free_bits;
    // Not more likely, but the longer arm, so the worst case gains if it takes no branch.
    if (ALLOT_LIKELY(bits == 0)) {
        group->next = pool->head;
        pool->head = pool_link_for(index);
    } else if (ALLOT_UNLIKELY((bits & bit) != 0)) {
        allot_pool_refuse_block(pool, block, key);
        return;
    }
    group->free_bits = bits | bit;
    pool->free_blocks++;
    pool_note_change(pool);
    allot_lock_leave(&pool->lock, key);
}
