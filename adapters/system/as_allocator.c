#include "adapters/system/allot_system.h"
#include "allocator/check.h"

ALLOT_FUNCTION static void *system_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    (void)self;
    return allot_system_aligned_alloc(alignment, bytes);
}

ALLOT_FUNCTION static void *system_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                              size_t alignment, size_t bytes)
{
    (void)self;
    (void)old_bytes;
    return allot_system_aligned_realloc(block, alignment, bytes);
}

ALLOT_FUNCTION static void system_free_op(allot_instance *self, void *block)
{
    (void)self;
    allot_system_free(block);
}

ALLOT_FUNCTION static size_t system_usable_size_op(allot_instance *self, const void *block)
{
    (void)self;
    return allot_system_usable_size(block);
}

ALLOT_FUNCTION static allot_stats system_stats_op(allot_instance *self)
{
    (void)self;
    return allot_system_stats();
}

ALLOT_FUNCTION static bool system_walk_op(allot_instance *self, allot_visitor *visit, void *context)
{
    (void)self;
    allot_banks *const banks = allot_system_banks();
    if (banks != NULL) {
        return allot_banks_walk(banks, visit, context);
    }
    allot_heap *const heap = allot_system_heap();
    return heap == NULL || allot_heap_walk(heap, visit, context);
}

/// The heap is the first bank, so a pass can go on when banks are added.
ALLOT_FUNCTION static allot_check_status system_check_op(allot_instance *self,
                                                         allot_check_cursor *cursor)
{
    (void)self;
    allot_banks *const banks = allot_system_banks();
    if (banks != NULL) {
        return allot_banks_check_unit(banks, cursor, NULL, NULL);
    }
    allot_heap *const heap = allot_system_heap();
    return heap == NULL ? ALLOT_CHECK_SOUND : allot_heap_check_unit(heap, cursor, NULL, NULL);
}

ALLOT_FUNCTION allot_allocator allot_system_as_allocator(void)
{
    static const allot_operations operations = {
        .alloc = system_alloc_op,
        .realloc = system_realloc_op,
        .free = system_free_op,
        .usable_size = system_usable_size_op,
        .stats = system_stats_op,
        .walk = system_walk_op,
        .check = system_check_op,
    };
    return (allot_allocator){.operations = &operations, .self = NULL};
}
