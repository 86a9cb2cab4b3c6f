#include "allocator/forward.h"
#include "heap/guarded.h"
#include "slab/guarded.h"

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

#if ALLOT_GUARDS

FORWARD_GUARDED_CALLS(slab)

ALLOT_FUNCTION static bool slab_ward_op(allot_instance *self, size_t index, guard_ward *ward)
{
    allot_heap *const heap = slab_heap((allot_slab *)self);
    *ward = index == 0 ? allot_slab_ward((allot_slab *)self) : allot_heap_ward(heap);
    return index < (heap != NULL ? 2U : 1U);
}

DEFINE_GUARDS(slab)

#endif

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
        .guards = GUARDS_OF(slab),
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)slab};
}
