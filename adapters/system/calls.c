// The system heap's calls. Each tries the short path, and otherwise asks what serves it.
#include "adapters/system/short_path.h"
#include "adapters/system/view.h"

/// Any request, with or without a block, on the long path.
ALLOT_FUNCTION void *allot_system_aligned_realloc(void *block, size_t alignment, size_t bytes)
{
    if (ALLOT_GUARDS) {
        return SHORT_PATH_GUARDED(block, alignment, bytes);
    }
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        return allot_aligned_realloc(view.front, block, 0, alignment, bytes);
    }
    return view.heap != NULL ? allot_heap_aligned_realloc(view.heap, block, alignment, bytes)
                             : refuse_without_memory(bytes);
}

/// Apart from allot_system_aligned_realloc, so that a program that only allocates and frees links
/// no more.
ALLOT_APART void *alloc_on_long_path(size_t bytes)
{
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        return allot_alloc(view.front, bytes);
    }
    return view.heap != NULL ? allot_heap_alloc(view.heap, bytes) : refuse_without_memory(bytes);
}

ALLOT_FUNCTION void *allot_system_alloc(size_t bytes)
{
    return short_path_alloc_or(alloc_on_long_path, bytes);
}

ALLOT_OPERATION void *aligned_alloc_on_long_path(size_t alignment, size_t bytes)
{
    return allot_system_aligned_realloc(NULL, alignment, bytes);
}

ALLOT_FUNCTION void *allot_system_aligned_alloc(size_t alignment, size_t bytes)
{
    return short_path_aligned_alloc_or(aligned_alloc_on_long_path, alignment, bytes);
}

ALLOT_OPERATION void *realloc_on_long_path(void *block, size_t bytes)
{
    return allot_system_aligned_realloc(block, ALLOT_ALIGNMENT, bytes);
}

ALLOT_FUNCTION void *allot_system_realloc(void *block, size_t bytes)
{
    return short_path_realloc_or(realloc_on_long_path, block, bytes);
}

ALLOT_APART void free_on_long_path(void *block)
{
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        allot_free(view.front, block);
    } else if (view.heap != NULL) {
        allot_heap_free(view.heap, block);
    } else {
        refuse_without_heap(block);
    }
}

ALLOT_FUNCTION void allot_system_free(void *block)
{
    short_path_free_or(free_on_long_path, block);
}

ALLOT_APART size_t usable_size_on_long_path(const void *block)
{
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        return allot_usable_size(view.front, block);
    }
    if (view.heap == NULL) {
        refuse_without_heap(block);
        return 0;
    }
    return allot_heap_usable_size(view.heap, block);
}

ALLOT_FUNCTION size_t allot_system_usable_size(const void *block)
{
    short_path_target *const target = SHORT_PATH_TARGET;
    return SHORT_PATH_IS_OPEN(target) ? SHORT_PATH_CALL(usable_size)(target, block)
                                      : usable_size_on_long_path(block);
}

ALLOT_FUNCTION allot_stats allot_system_stats(void)
{
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        return allot_stats_of(view.front);
    }
    return view.heap != NULL ? allot_heap_stats(view.heap) : (allot_stats){.total_bytes = 0};
}
