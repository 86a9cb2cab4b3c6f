#include "adapters/system/view.h"
#include "allocator/forward.h"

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
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        return allot_walk(view.front, visit, context);
    }
    return view.heap == NULL || allot_heap_walk(view.heap, visit, context);
}

/// The heap is the first bank, so a pass can go on when banks are added.
ALLOT_FUNCTION static allot_check_status system_check_op(allot_instance *self,
                                                         allot_check_cursor *cursor)
{
    (void)self;
    const system_view view = allot_system_view();
    if (view.front.self != NULL) {
        return view.front.operations->check(view.front.self, cursor);
    }
    return view.heap == NULL ? ALLOT_CHECK_SOUND
                             : allot_heap_check_unit(view.heap, cursor, NULL, NULL);
}

#if ALLOT_GUARDS

ALLOT_FUNCTION static void *system_request_op(allot_instance *self, void *block, size_t alignment,
                                              size_t bytes, allot_site site)
{
    (void)self;
    const system_view view = allot_system_view();
    return view.heap != NULL ? allot_realloc_at(view.front, block, 0, alignment, bytes, site)
                             : refuse_without_memory(bytes);
}

ALLOT_FUNCTION static void system_free_at_op(allot_instance *self, void *block, allot_site site)
{
    (void)self;
    const system_view view = allot_system_view();
    if (view.heap != NULL) {
        allot_free_at(view.front, block, site);
    } else {
        refuse_without_heap(block);
    }
}

ALLOT_FUNCTION static bool system_ward_op(allot_instance *self, size_t index, guard_ward *ward)
{
    (void)self;
    const system_view view = allot_system_view();
    return view.heap != NULL && ward_numbered(view.front, index, ward);
}

DEFINE_GUARDS(system)

#endif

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
        .guards = GUARDS_OF(system),
    };
    return (allot_allocator){.operations = &operations, .self = NULL};
}
