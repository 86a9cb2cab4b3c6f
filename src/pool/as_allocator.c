#include "allocator/forward.h"
#include "pool/guarded.h"

ALLOT_COLD static void *pool_refuse_misfit(allot_pool *pool, size_t alignment, size_t bytes)
{
    return allot_pool_refuse_request(pool, bytes, alignment, allot_lock_enter(&pool->lock));
}

ALLOT_FUNCTION static void *pool_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_pool *const pool = (allot_pool *)self;
    if (ALLOT_GUARDS) {
        return allot_pool_guarded_request(pool, NULL, alignment, bytes, ALLOT_CALLER);
    }
    if (ALLOT_UNLIKELY(bytes > pool->stride || alignment > pool->alignment)) {
        return pool_refuse_misfit(pool, alignment, bytes);
    }
    return allot_pool_alloc(pool);
}

FORWARD_FREE_AND_USABLE_SIZE(pool)
FORWARD_STATS_AND_WALK(pool)
FORWARD_CHECK(pool)
FORWARD_GUARDS(pool)

ALLOT_FUNCTION allot_allocator allot_pool_as_allocator(allot_pool *pool)
{
    static const allot_operations operations = {
        .alloc = pool_alloc_op,
        .free = pool_free_op,
        .usable_size = pool_usable_size_op,
        .stats = pool_stats_op,
        .walk = pool_walk_op,
        .check = pool_check_op,
        .guards = GUARDS_OF(pool),
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)pool};
}
