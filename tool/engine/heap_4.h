/// The list heap as FreeRTOS's heap_4: zero bytes give NULL, and realloc is always alloc, copy,
/// free. Part of build.c.
#ifndef ALLOT_TOOL_ENGINE_HEAP_4_H
#define ALLOT_TOOL_ENGINE_HEAP_4_H

#include <allot/list_heap.h>

static void *alloc_unless_zero(allot_instance *self, size_t alignment, size_t bytes)
{
    return allot_list_heap_aligned_alloc((allot_list_heap *)self, alignment, bytes);
}

/// It does copy, for the lab to show.
static void *alloc_copy_free(allot_instance *self, void *block, size_t old_bytes, size_t alignment,
                             size_t bytes)
{
    void *const moved = alloc_unless_zero(self, alignment, bytes);
    if (moved != NULL) {
        memcpy(moved, block, old_bytes < bytes ? old_bytes : bytes);
        list_heap_free_op(self, block);
    }
    return moved;
}

static const allot_operations heap_4_operations = {
    .alloc = alloc_unless_zero,
    .realloc = alloc_copy_free,
    .free = list_heap_free_op,
    .usable_size = list_heap_usable_size_op,
    .stats = list_heap_stats_op,
    .walk = list_heap_walk_op,
};

static size_t largest_from_list(allot_allocator list)
{
    return allot_list_heap_largest_alloc((allot_list_heap *)list.self);
}

#endif
