#include "allocator/forward.h"

#include <allot/banks.h>

ALLOT_FUNCTION static void *banks_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return allot_banks_realloc((allot_banks *)self, NULL, alignment, bytes);
}

ALLOT_FUNCTION static void *banks_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                             size_t alignment, size_t bytes)
{
    (void)old_bytes;
    return allot_banks_realloc((allot_banks *)self, block, alignment, bytes);
}

FORWARD_FREE_AND_USABLE_SIZE(banks)
FORWARD_STATS_AND_WALK(banks)
FORWARD_CHECK(banks)

ALLOT_FUNCTION allot_allocator allot_banks_as_allocator(allot_banks *banks)
{
    static const allot_operations operations = {
        .alloc = banks_alloc_op,
        .realloc = banks_realloc_op,
        .free = banks_free_op,
        .usable_size = banks_usable_size_op,
        .stats = banks_stats_op,
        .walk = banks_walk_op,
        .check = banks_check_op,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)banks};
}
