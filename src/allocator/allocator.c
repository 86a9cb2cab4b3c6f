#include "guard/ward.h"

#include <allot/allocator.h>

ALLOT_INLINE bool has_guards(allot_allocator allocator)
{
    return ALLOT_GUARDS && allocator.operations->guards != NULL;
}

ALLOT_INLINE void *alloc_at(allot_allocator allocator, size_t alignment, size_t bytes,
                            allot_site site)
{
    return has_guards(allocator)
               ? allocator.operations->guards->request(allocator.self, NULL, alignment, bytes, site)
               : allocator.operations->alloc(allocator.self, alignment, bytes);
}

ALLOT_FUNCTION void *allot_aligned_alloc(allot_allocator allocator, size_t alignment, size_t bytes)
{
    return is_power_of_two(alignment) ? alloc_at(allocator, alignment, bytes, GUARD_CALLER) : NULL;
}

ALLOT_FUNCTION void *allot_calloc(allot_allocator allocator, size_t count, size_t bytes)
{
    void *const block =
        alloc_at(allocator, ALLOT_ALIGNMENT, saturating_product(count, bytes), GUARD_CALLER);
    return block == NULL ? NULL : ALLOT_MEMSET(block, 0, count * bytes);
}

ALLOT_INLINE void *keep_or_copy(allot_allocator allocator, void *block, size_t alignment,
                                size_t bytes)
{
    const allot_operations *const operations = allocator.operations;
    const size_t usable_bytes = operations->usable_size(allocator.self, block);
    if (usable_bytes == 0) {
        return NULL;
    }
    if (bytes <= usable_bytes && padding_to((uintptr_t)block, alignment) == 0) {
        return block;
    }
    void *const moved = operations->alloc(allocator.self, alignment, bytes);
    if (moved != NULL) {
        ALLOT_MEMCPY(moved, block, usable_bytes < bytes ? usable_bytes : bytes);
        operations->free(allocator.self, block);
    }
    return moved;
}

ALLOT_STEP void *realloc_at(allot_allocator allocator, void *block, size_t old_bytes,
                            size_t alignment, size_t bytes, allot_site site)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    if (has_guards(allocator)) {
        return allocator.operations->guards->request(allocator.self, block, alignment, bytes, site);
    }
    if (block == NULL) {
        return allocator.operations->alloc(allocator.self, alignment, bytes);
    }
    if (allocator.operations->realloc == NULL) {
        return keep_or_copy(allocator, block, alignment, bytes);
    }
    return allocator.operations->realloc(allocator.self, block, old_bytes, alignment, bytes);
}

ALLOT_FUNCTION void *allot_aligned_realloc(allot_allocator allocator, void *block, size_t old_bytes,
                                           size_t alignment, size_t bytes)
{
    return realloc_at(allocator, block, old_bytes, alignment, bytes, GUARD_CALLER);
}

ALLOT_FUNCTION void *allot_realloc(allot_allocator allocator, void *block, size_t old_bytes,
                                   size_t bytes)
{
    return realloc_at(allocator, block, old_bytes, ALLOT_ALIGNMENT, bytes, GUARD_CALLER);
}

ALLOT_FUNCTION void *allot_realloc_at(allot_allocator allocator, void *block, size_t old_bytes,
                                      size_t alignment, size_t bytes, allot_site site)
{
    return realloc_at(allocator, block, old_bytes, alignment, bytes,
                      site.address != 0 ? site : GUARD_CALLER);
}

ALLOT_FUNCTION void allot_free_at(allot_allocator allocator, void *block, allot_site site)
{
    if (block == NULL) {
        return;
    }
    if (has_guards(allocator)) {
        allocator.operations->guards->free(allocator.self, block,
                                           site.address != 0 ? site : GUARD_CALLER);
    } else {
        allocator.operations->free(allocator.self, block);
    }
}

ALLOT_FUNCTION size_t allot_usable_size(allot_allocator allocator, const void *block)
{
    if (block == NULL || allocator.operations->usable_size == NULL) {
        return 0;
    }
    return allocator.operations->usable_size(allocator.self, block);
}

ALLOT_FUNCTION allot_stats allot_stats_of(allot_allocator allocator)
{
    return allocator.operations->stats(allocator.self);
}

ALLOT_FUNCTION bool allot_walk(allot_allocator allocator, allot_visitor *visit, void *context)
{
    return allocator.operations->walk(allocator.self, visit, context);
}
