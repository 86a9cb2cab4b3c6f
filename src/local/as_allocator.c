#include "allocator/forward.h"
#include "local/over_heap.h"

ALLOT_FUNCTION static void *local_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return alignment <= ALLOT_ALIGNMENT
               ? allot_local_alloc((allot_local *)self, bytes)
               : allot_local_aligned_alloc((allot_local *)self, alignment, bytes);
}

ALLOT_FUNCTION static void *local_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                             size_t alignment, size_t bytes)
{
    (void)old_bytes;
    return allot_local_aligned_realloc((allot_local *)self, block, alignment, bytes);
}

ALLOT_FUNCTION static allot_check_status local_check_op(allot_instance *self,
                                                        allot_check_cursor *cursor)
{
    return allot_local_check_unit((allot_local *)self, cursor);
}

FORWARD_FREE_AND_USABLE_SIZE(local)
FORWARD_STATS_AND_WALK(local)

ALLOT_FUNCTION allot_allocator allot_local_as_allocator(allot_local *local)
{
    static const allot_operations operations = {
        .alloc = local_alloc_op,
        .realloc = local_realloc_op,
        .free = local_free_op,
        .usable_size = local_usable_size_op,
        .stats = local_stats_op,
        .walk = local_walk_op,
        .check = local_check_op,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)local};
}
