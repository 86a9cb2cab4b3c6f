#include "allocator/forward.h"
#include "heap/guarded.h"

#include <allot/heap.h>

ALLOT_FUNCTION static void *heap_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return alignment <= ALLOT_ALIGNMENT
               ? allot_heap_alloc((allot_heap *)self, bytes)
               : allot_heap_aligned_alloc((allot_heap *)self, alignment, bytes);
}

ALLOT_FUNCTION static void *heap_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                            size_t alignment, size_t bytes)
{
    (void)old_bytes;
    return allot_heap_aligned_realloc((allot_heap *)self, block, alignment, bytes);
}

FORWARD_FREE_AND_USABLE_SIZE(heap)
FORWARD_STATS_AND_WALK(heap)
FORWARD_CHECK(heap)
FORWARD_GUARDS(heap)

ALLOT_FUNCTION allot_allocator allot_heap_as_allocator(allot_heap *heap)
{
    static const allot_operations operations = {
        .alloc = heap_alloc_op,
        .realloc = heap_realloc_op,
        .free = heap_free_op,
        .usable_size = heap_usable_size_op,
        .stats = heap_stats_op,
        .walk = heap_walk_op,
        .check = heap_check_op,
        .guards = GUARDS_OF(heap),
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)heap};
}
