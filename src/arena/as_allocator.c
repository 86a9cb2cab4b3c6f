#include "allocator/forward.h"
#include "arena/descent.h"
#include "arena/guarded.h"

ALLOT_FUNCTION static void *arena_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return ALLOT_LIKELY(alignment == ALLOT_ALIGNMENT)
               ? allot_arena_alloc((allot_arena *)self, bytes)
               : allot_arena_aligned_alloc((allot_arena *)self, alignment, bytes);
}

ALLOT_FUNCTION static void *arena_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                             size_t alignment, size_t bytes)
{
    return allot_arena_aligned_realloc((allot_arena *)self, block, old_bytes, alignment, bytes);
}

ALLOT_FUNCTION static void arena_free_op(allot_instance *self, void *block)
{
    if (ALLOT_GUARDS) {
        allot_arena_guarded_free((allot_arena *)self, block, ALLOT_CALLER);
    } else if (ALLOT_CHECKS) {
        allot_arena_verify_block((allot_arena *)self, block, 1);
    }
}

#if ALLOT_GUARDS
ALLOT_FUNCTION static size_t arena_usable_size_op(allot_instance *self, const void *block)
{
    return allot_guard_usable_size(allot_arena_ward((allot_arena *)self), block, ALLOT_CALLER);
}
#endif

FORWARD_STATS_AND_WALK(arena)
FORWARD_CHECK(arena)
FORWARD_GUARDS(arena)

ALLOT_FUNCTION allot_allocator allot_arena_as_allocator(allot_arena *arena)
{
    static const allot_operations operations = {
        .alloc = arena_alloc_op,
        .realloc = arena_realloc_op,
        .free = arena_free_op,
        .usable_size = GUARD_RENAMES(NULL, arena_usable_size_op),
        .stats = arena_stats_op,
        .walk = arena_walk_op,
        .check = arena_check_op,
        .guards = GUARDS_OF(arena),
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)arena};
}
