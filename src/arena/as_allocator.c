#include "allocator/forward.h"
#include "arena/descent.h"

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
    if (ALLOT_CHECKS) {
        allot_arena_verify_block((allot_arena *)self, block, 1);
    }
}

FORWARD_STATS_AND_WALK(arena)
FORWARD_CHECK(arena)

ALLOT_FUNCTION allot_allocator allot_arena_as_allocator(allot_arena *arena)
{
    static const allot_operations operations = {
        .alloc = arena_alloc_op,
        .realloc = arena_realloc_op,
        .free = arena_free_op,
        .stats = arena_stats_op,
        .walk = arena_walk_op,
        .check = arena_check_op,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)arena};
}
