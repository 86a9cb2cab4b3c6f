#include "pool/guarded.h"

#include "allocator/check.h"
#include "guard/calls.h"

#if ALLOT_GUARDS

ALLOT_INLINE bool pool_suits(const allot_pool *pool, size_t alignment, size_t shell_bytes)
{
    return shell_bytes <= *pool_block_bytes(pool) + GUARD_ADDED_BYTES &&
           alignment <= pool->alignment;
}

ALLOT_OPERATION guard_grant take_pool_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_pool *const pool = (allot_pool *)self;
    const void *const shell =
        ALLOT_LIKELY(pool_suits(pool, alignment, bytes)) ? allot_pool_alloc_shell(pool) : NULL;
    return (guard_grant){.start = (uintptr_t)shell, .bytes = shell != NULL ? pool->stride : 0U};
}

/// Does not say why there is none.
ALLOT_INLINE guard_grant pool_shell_at(allot_pool *pool, uintptr_t shell)
{
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const bool is_live = pool_is_live(pool, pool_index_of(pool, pointer_to(shell)));
    allot_lock_leave(&pool->lock, key);
    return (guard_grant){.start = shell, .bytes = ALLOT_LIKELY(is_live) ? pool->stride : 0U};
}

ALLOT_OPERATION guard_grant find_pool_shell(allot_instance *self, uintptr_t shell)
{
    guard_grant grant = pool_shell_at((allot_pool *)self, shell);
    if (grant.bytes == 0) {
        grant.fault = pool_diagnose((allot_pool *)self, pointer_to(shell));
    }
    return grant;
}

ALLOT_OPERATION allot_fault give_pool_shell(allot_instance *self, uintptr_t shell)
{
    allot_pool_free_shell((allot_pool *)self, pointer_to(shell));
    return ALLOT_FAULT_NONE;
}

ALLOT_OPERATION guard_grant resize_pool_shell(allot_instance *self, uintptr_t shell, size_t bytes)
{
    const allot_pool *const pool = (allot_pool *)self;
    return (guard_grant){.start = shell, .bytes = pool_suits(pool, 1, bytes) ? pool->stride : 0U};
}

ALLOT_OPERATION uintptr_t pool_floor(allot_instance *self, uintptr_t address)
{
    const allot_pool *const pool = (allot_pool *)self;
    return allot_pool_owns(pool, pointer_to(address)) ? narrow(pool->first_block) : 0U;
}

ALLOT_OPERATION void refuse_pool_request(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_pool *const pool = (allot_pool *)self;
    (void)allot_pool_refuse_request(pool, bytes, alignment, allot_lock_enter(&pool->lock));
}

ALLOT_OPERATION bool walk_pool_shells(allot_instance *self, allot_visitor *visit, void *context)
{
    return allot_pool_walk_shells((allot_pool *)self, visit, context);
}

ALLOT_OPERATION allot_check_status check_pool_shells(allot_instance *self,
                                                     allot_check_cursor *cursor,
                                                     allot_visitor *visit, void *context)
{
    return allot_pool_check_shells((allot_pool *)self, cursor, visit, context);
}

static const guard_engine pool_engine = {
    .take = take_pool_shell,
    .find = find_pool_shell,
    .give = give_pool_shell,
    .resize = resize_pool_shell,
    .floor = pool_floor,
    .walk = walk_pool_shells,
    .check_unit = check_pool_shells,
    .refuse = refuse_pool_request,
    .state_offset = -(intptr_t)sizeof(guard_state),
};

/// Inline, so that the calls through it are direct.
ALLOT_INLINE guard_ward own_pool_ward(allot_pool *pool)
{
    return (guard_ward){.engine = &pool_engine, .self = (allot_instance *)pool};
}

ALLOT_FUNCTION guard_ward allot_pool_ward(allot_pool *pool)
{
    return own_pool_ward(pool);
}

ALLOT_FUNCTION void *allot_pool_guarded_request(allot_pool *pool, void *block, size_t alignment,
                                                size_t bytes, allot_site site)
{
    guard_request request = request_by_caller(alignment, bytes, site);
    return allot_guard_request(own_pool_ward(pool), block, &request);
}

ALLOT_FUNCTION void *allot_pool_alloc(allot_pool *pool)
{
    void *block = NULL;
    return ALLOT_LIKELY(serves_at_once(own_pool_ward(pool), 0, *pool_block_bytes(pool),
                                       ALLOT_CALLER, &block))
               ? block
               : allot_pool_guarded_request(pool, NULL, pool->alignment, *pool_block_bytes(pool),
                                            ALLOT_CALLER);
}

ALLOT_STEP void pool_free_under_guard(allot_pool *pool, void *block, allot_site site)
{
    guarded_free(own_pool_ward(pool), block,
                 pool_shell_at(pool, (uintptr_t)block - GUARD_FRONT_BYTES), site);
}

ALLOT_FUNCTION void allot_pool_guarded_free(allot_pool *pool, void *block, allot_site site)
{
    pool_free_under_guard(pool, block, site);
}

ALLOT_FUNCTION void allot_pool_free(allot_pool *pool, void *block)
{
    pool_free_under_guard(pool, block, ALLOT_CALLER);
}

ALLOT_FUNCTION bool allot_pool_walk(allot_pool *pool, allot_visitor *visit, void *context)
{
    return allot_guard_walk(own_pool_ward(pool), visit, context);
}

ALLOT_FUNCTION allot_check_status allot_pool_check_unit(allot_pool *pool,
                                                        allot_check_cursor *cursor,
                                                        allot_visitor *visit, void *context)
{
    return allot_guard_check_unit(own_pool_ward(pool), cursor, visit, context);
}

#endif
