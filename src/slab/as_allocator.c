#include "allocator/forward.h"

#include <allot/slab.h>

ALLOT_FUNCTION static void *slab_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return alignment <= ALLOT_ALIGNMENT
               ? allot_slab_alloc((allot_slab *)self, bytes)
               : allot_slab_aligned_alloc((allot_slab *)self, alignment, bytes);
}

ALLOT_FUNCTION static void *slab_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                            size_t alignment, size_t bytes)
{
    (void)old_bytes;
    return allot_slab_aligned_realloc((allot_slab *)self, block, alignment, bytes);
}

FORWARD_FREE_AND_USABLE_SIZE(slab)
FORWARD_STATS_AND_WALK(slab)
FORWARD_CHECK(slab)

ALLOT_FUNCTION allot_allocator allot_slab_as_allocator(allot_slab *slab)
{
    static const allot_operations operations = {
        .alloc = slab_alloc_op,
        .realloc = slab_realloc_op,
        .free = slab_free_op,
        .usable_size = slab_usable_size_op,
        .stats = slab_stats_op,
        .walk = slab_walk_op,
        .check = slab_check_op,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)slab};
}
