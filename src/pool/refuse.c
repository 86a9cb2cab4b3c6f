#include "guard/report.h"
#include "pool/guarded.h"

ALLOT_COLD void *allot_pool_refuse_request(allot_pool *pool, size_t bytes, size_t alignment,
                                           allot_lock_key key)
{
    record_failure(&pool->failures, bytes, alignment, pool->free_blocks * pool->stride);
    allot_lock_leave(&pool->lock, key);
    allot_on_out_of_memory(pool, bytes);
    return NULL;
}

ALLOT_FUNCTION bool allot_pool_owns(const allot_pool *pool, const void *pointer)
{
    return (uintptr_t)pointer - narrow(pool->first_block) < (size_t)pool->capacity * pool->stride;
}

ALLOT_COLD void allot_pool_refuse_block(allot_pool *pool, const void *block, allot_lock_key key)
{
    allot_lock_leave(&pool->lock, key);
    if (block == NULL) {
        return;
    }
    if (ALLOT_GUARDS) {
        // They found it live, so the pool's own records have changed.
        allot_guard_refuse_damage(allot_pool_ward(pool), (uintptr_t)block, (allot_site){0});
        return;
    }
    allot_on_fault(pool_diagnose(pool, block), pool, block);
}
