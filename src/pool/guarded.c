#include "pool/guarded.h"

#include "allocator/check.h"
#include "guard/calls.h"
#include "pool/take.h"

#if ALLOT_GUARDS

/// A request may have the padding that it would without guards, where they have left that.
ALLOT_INLINE bool pool_suits(const allot_pool *pool, size_t alignment, size_t shell_bytes)
{
    const size_t asked = *pool_block_bytes(pool);
    return shell_bytes <= asked + padding_to(asked, pool->alignment) + GUARD_ADDED_BYTES &&
           shell_bytes <= pool->stride && alignment <= pool->alignment;
}

/// For a request that is known to suit.
ALLOT_OPERATION guard_grant take_any_pool_shell(allot_instance *self, size_t alignment,
                                                size_t bytes)
{
    (void)alignment;
    (void)bytes;
    allot_pool *const pool = (allot_pool *)self;
    const void *const shell = pool_take_block(pool);
    return (guard_grant){.start = (uintptr_t)shell, .bytes = shell != NULL ? pool->stride : 0U};
}

ALLOT_OPERATION guard_grant take_pool_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    return pool_suits((allot_pool *)self, alignment, bytes)
               ? take_any_pool_shell(self, alignment, bytes)
               : (guard_grant){.bytes = 0};
}

ALLOT_OPERATION guard_grant find_pool_shell(allot_instance *self, uintptr_t shell)
{
    allot_pool *const pool = (allot_pool *)self;
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const bool is_live = pool_is_live(pool, pool_index_of(pool, pointer_to(shell)));
    allot_lock_leave(&pool->lock, key);
    return is_live ? (guard_grant){.start = shell, .bytes = pool->stride}
                   : (guard_grant){.start = shell, .fault = pool_diagnose(pool, pointer_to(shell))};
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
    .take_at_once = take_any_pool_shell,
    .find = find_pool_shell,
    .give = give_pool_shell,
    .resize = resize_pool_shell,
    .floor = pool_floor,
    .walk = walk_pool_shells,
    .check_unit = check_pool_shells,
    .refuse = refuse_pool_request,
    .keeps_own_books = true,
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

ALLOT_APART void *pool_alloc_slowly(allot_pool *pool, allot_site site)
{
    return allot_pool_guarded_request(pool, NULL, pool->alignment, *pool_block_bytes(pool), site);
}

ALLOT_FUNCTION void *allot_pool_alloc(allot_pool *pool)
{
    void *block = NULL;
    return ALLOT_LIKELY(
               serves_at_once(own_pool_ward(pool), *pool_block_bytes(pool), ALLOT_CALLER, &block))
               ? block
               : pool_alloc_slowly(pool, ALLOT_CALLER);
}

/// Every block that has been opened has a tag, which says whether it is live.
ALLOT_STEP void pool_free_under_guard(allot_pool *pool, void *block, allot_site site)
{
    const uintptr_t shell = (uintptr_t)block - GUARD_FRONT_BYTES;
    const allot_lock_key key = allot_lock_enter(&pool->lock);
    const bool is_open = pool_index_of(pool, pointer_to(shell)) < pool->opened;
    allot_lock_leave(&pool->lock, key);
    if (ALLOT_LIKELY(is_open)) {
        guarded_free(own_pool_ward(pool), block,
                     (guard_grant){.start = shell, .bytes = pool->stride}, site);
    } else {
        allot_guard_free_slowly((allot_instance *)pool, block, site, &pool_engine);
    }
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
