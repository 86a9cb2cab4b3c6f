#include "allocator/forward.h"

#include <allot/list_heap.h>

ALLOT_FUNCTION static void *list_heap_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return allot_list_heap_aligned_alloc((allot_list_heap *)self, alignment,
                                         bytes == 0 ? 1U : bytes);
}

FORWARD_FREE_AND_USABLE_SIZE(list_heap)
FORWARD_STATS_AND_WALK(list_heap)
FORWARD_CHECK(list_heap)

ALLOT_FUNCTION allot_allocator allot_list_heap_as_allocator(allot_list_heap *heap)
{
    static const allot_operations operations = {
        .alloc = list_heap_alloc_op,
        .free = list_heap_free_op,
        .usable_size = list_heap_usable_size_op,
        .stats = list_heap_stats_op,
        .walk = list_heap_walk_op,
        .check = list_heap_check_op,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)heap};
}
