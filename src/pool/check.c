// The walk and the check.
#include "allocator/check.h"
#include "pool/guarded.h"

/// Verifies what init wrote and nothing changes.
ALLOT_STEP bool pool_shape_is_sound(const allot_pool *pool)
{
    const uintptr_t offset = narrow(pool->first_block) - (uintptr_t)pool;
    return stamp_is_sound(&pool->stamp, pool, POOL_MAGIC, POOL_FORMAT_VERSION) &&
           pool->stride != 0 && pool->shift == trailing_zeros(pool->stride) &&
           (pool->stride >> pool->shift) * pool->inverse == 1U &&
           pool->first_block.low * pool->inverse + pool->bias == 0 &&
           is_power_of_two(pool->alignment) && padding_to(pool->stride, pool->alignment) == 0 &&
           (!ALLOT_GUARDS ||
            pool_stride_for(*pool_block_bytes(pool), pool->alignment) == pool->stride) &&
           offset == pool_blocks_offset((uintptr_t)pool, pool->capacity, pool->alignment) &&
           offset + (size_t)pool->capacity * pool->stride <= pool->total_bytes;
}

/// Takes the lock.
ALLOT_STEP allot_block pool_describe(allot_pool *pool, uint32_t index)
{
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const bool used = pool_is_live(pool, index);
    allot_lock_leave(&pool->lock, key);
    return (allot_block){.address = pool_block_at(pool, index),
                         .usable_bytes = pool->stride,
                         .total_bytes = pool->stride,
                         .used = used};
}

ALLOT_FUNCTION bool GUARD_RENAMES(allot_pool_walk, allot_pool_walk_shells)(allot_pool *pool,
                                                                           allot_visitor *visit,
                                                                           void *context)
{
    if (!pool_shape_is_sound(pool)) {
        return false;
    }
    for (uint32_t index = 0; index < pool->capacity; index++) {
        const allot_block block = pool_describe(pool, index);
        if (!visit(&block, context)) {
            break;
        }
    }
    return true;
}

/// A pass verifies each group, shows its blocks if there is a visitor, then follows the list.
typedef struct pool_pass {
    uint32_t audited; ///< The index of the next group's first block.
    uint32_t shown;
    uint32_t changes; ///< The pool's, when the pass began.
    uint32_t free_blocks;
    uint32_t listed_groups; ///< Groups with a free block, less those met on the list so far.
    pool_link link;         ///< The next of those to meet.
} pool_pass;

CHECK_PLACE(pool_pass)

ALLOT_INLINE bool pool_link_is_sound(const allot_pool *pool, pool_link link)
{
    return link == 0 ||
           (link <= pool_link_for(pool->capacity - 1U) && pool_index_at(link) < pool->opened &&
            pool_group_at(pool, link)->free_bits != 0);
}

/// Verifies and counts the next group.
ALLOT_INLINE allot_check_status pool_audit_group(const allot_pool *pool, allot_check_cursor *cursor)
{
    pool_pass *const pass = pool_pass_in(cursor);
    const uint32_t index = pass->audited;
    pass->audited += POOL_GROUP_BLOCKS;
    if (index == 0) {
        pass->changes = pool->changes;
        pass->free_blocks = pool->capacity - pool->opened;
        pass->link = pool->head;
        if (pool->opened > pool->capacity || pool->lowest_free > pool->free_blocks ||
            pool->free_blocks > pool->capacity || !pool_link_is_sound(pool, pool->head)) {
            return check_found(cursor, pool, NULL);
        }
    }
    const pool_group *const group = pool_group_of(pool, index);
    if (index >= pool->opened || group->free_bits == 0) {
        return ALLOT_CHECK_MORE;
    }
    pass->free_blocks += count_ones(group->free_bits);
    pass->listed_groups++;
    const bool is_sound = (group->free_bits & ~low_bits(pool->opened - index)) == 0 &&
                          pool_link_is_sound(pool, group->next);
    return is_sound ? ALLOT_CHECK_MORE : check_found(cursor, group, NULL);
}

/// Follows one link, or compares the totals. Both mean something only while nothing changes.
ALLOT_INLINE allot_check_status pool_audit_list(const allot_pool *pool, allot_check_cursor *cursor)
{
    pool_pass *const pass = pool_pass_in(cursor);
    if (!check_is_undisturbed(cursor, pass->changes, pool->changes)) {
        return ALLOT_CHECK_SOUND;
    }
    if (pass->link != 0 && pass->listed_groups != 0 && pool_link_is_sound(pool, pass->link)) {
        pass->link = pool_group_at(pool, pass->link)->next;
        pass->listed_groups--;
        return ALLOT_CHECK_MORE;
    }
    const bool adds_up =
        pass->link == 0 && pass->listed_groups == 0 && pass->free_blocks == pool->free_blocks;
    return adds_up ? ALLOT_CHECK_SOUND : check_found(cursor, pool, NULL);
}

ALLOT_FUNCTION allot_check_status GUARD_RENAMES(allot_pool_check_unit, allot_pool_check_shells)(
    allot_pool *pool, allot_check_cursor *cursor, allot_visitor *visit, void *context)
{
    if (!pool_shape_is_sound(pool)) {
        return check_found(cursor, pool, NULL);
    }
    pool_pass *const pass = pool_pass_in(cursor);
    if (visit != NULL && pass->shown < pass->audited && pass->shown < pool->capacity) {
        const allot_block block = pool_describe(pool, pass->shown++);
        return check_show(cursor, &block, visit, context);
    }
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const allot_check_status status = pass->audited < pool->capacity
                                          ? pool_audit_group(pool, cursor)
                                          : pool_audit_list(pool, cursor);
    allot_lock_leave(&pool->lock, key);
    return status;
}

ALLOT_FUNCTION bool allot_pool_check(allot_pool *pool)
{
    RETURN_WHOLE_PASS(allot_pool_check_unit(pool, &cursor, NULL, NULL));
}
