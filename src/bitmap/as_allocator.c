#include "allocator/forward.h"
#include "base/bits.h"

#include <allot/bitmap.h>

ALLOT_FUNCTION static void *bitmap_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    return allot_bitmap_aligned_alloc((allot_bitmap *)self, alignment, bytes);
}

ALLOT_FUNCTION static void *bitmap_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                              size_t alignment, size_t bytes)
{
    (void)old_bytes;
    allot_bitmap *const bitmap = (allot_bitmap *)self;
    const size_t usable_bytes = allot_bitmap_usable_size(bitmap, block);
    if (usable_bytes == 0) {
        return NULL;
    }
    if (padding_to((uintptr_t)block, alignment) == 0 && allot_bitmap_resize(bitmap, block, bytes)) {
        return block;
    }
    void *const moved = allot_bitmap_aligned_alloc(bitmap, alignment, bytes);
    if (moved != NULL) {
        ALLOT_MEMCPY(moved, block, usable_bytes < bytes ? usable_bytes : bytes);
        allot_bitmap_free(bitmap, block);
    }
    return moved;
}

FORWARD_FREE_AND_USABLE_SIZE(bitmap)
FORWARD_STATS_AND_WALK(bitmap)

ALLOT_FUNCTION allot_allocator allot_bitmap_as_allocator(allot_bitmap *bitmap)
{
    static const allot_operations operations = {
        .alloc = bitmap_alloc_op,
        .realloc = bitmap_realloc_op,
        .free = bitmap_free_op,
        .usable_size = bitmap_usable_size_op,
        .stats = bitmap_stats_op,
        .walk = bitmap_walk_op,
        .check = allot_bitmap_check_unit,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)bitmap};
}
