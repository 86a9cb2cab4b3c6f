#include "guard/ward.h"

#include <allot/recorder.h>

ALLOT_INLINE const allot_recorded_allocator *recorded_of(const allot_instance *self)
{
    return (const allot_recorded_allocator *)self;
}

/// allot_alloc asks for ALLOT_ALIGNMENT on behalf of a caller who asked for none.
ALLOT_INLINE size_t alignment_asked(size_t alignment)
{
    return alignment == ALLOT_ALIGNMENT ? 0U : alignment;
}

ALLOT_FUNCTION static void *recorded_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    const allot_allocator inner = recorded_of(self)->inner;
    void *const block = inner.operations->alloc(inner.self, alignment, bytes);
    allot_recorder_note_aligned_alloc(recorded_of(self)->recorder, block,
                                      alignment_asked(alignment), bytes, ALLOT_CALLER);
    return block;
}

ALLOT_STEP void *recorded_realloc_at(const allot_recorded_allocator *recorded, void *block,
                                     size_t old_bytes, size_t alignment, size_t bytes,
                                     allot_site site)
{
    const allot_recorder_realloc call = {.old_block = (uintptr_t)block,
                                         .alignment = alignment_asked(alignment),
                                         .bytes = bytes,
                                         .site = site,
                                         .began = allot_recorder_now(recorded->recorder)};
    void *const resized =
        allot_realloc_at(recorded->inner, block, old_bytes, alignment, bytes, site);
    allot_recorder_note_realloc(recorded->recorder, &call, resized);
    return resized;
}

ALLOT_FUNCTION static void *recorded_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                                size_t alignment, size_t bytes)
{
    return recorded_realloc_at(recorded_of(self), block, old_bytes, alignment, bytes, ALLOT_CALLER);
}

ALLOT_OPERATION void recorded_free_at(allot_instance *self, void *block, allot_site site)
{
    allot_recorder_note_free(recorded_of(self)->recorder, block, site);
    allot_free_at(recorded_of(self)->inner, block, site);
}

ALLOT_FUNCTION static void recorded_free_op(allot_instance *self, void *block)
{
    recorded_free_at(self, block, ALLOT_CALLER);
}

ALLOT_FUNCTION static size_t recorded_usable_size_op(allot_instance *self, const void *block)
{
    return allot_usable_size(recorded_of(self)->inner, block);
}

ALLOT_FUNCTION static allot_stats recorded_stats_op(allot_instance *self)
{
    return allot_stats_of(recorded_of(self)->inner);
}

ALLOT_FUNCTION static bool recorded_walk_op(allot_instance *self, allot_visitor *visit,
                                            void *context)
{
    return allot_walk(recorded_of(self)->inner, visit, context);
}

ALLOT_FUNCTION static allot_check_status recorded_check_op(allot_instance *self,
                                                           allot_check_cursor *cursor)
{
    const allot_allocator inner = recorded_of(self)->inner;
    return inner.operations->check != NULL ? inner.operations->check(inner.self, cursor)
                                           : ALLOT_CHECK_SOUND;
}

/// Guards know a block's size, so they need no `old_bytes`.
ALLOT_OPERATION void *recorded_request_op(allot_instance *self, void *block, size_t alignment,
                                          size_t bytes, allot_site site)
{
    return recorded_realloc_at(recorded_of(self), block, 0, alignment, bytes, site);
}

ALLOT_OPERATION bool recorded_ward_op(allot_instance *self, size_t index, guard_ward *ward)
{
    return ward_numbered(recorded_of(self)->inner, index, ward);
}

#define RECORDED_OPERATIONS(with_sizes, with_guards)                                               \
    {                                                                                              \
        .alloc = recorded_alloc_op, .realloc = recorded_realloc_op, .free = recorded_free_op,      \
        .usable_size = (with_sizes), .stats = recorded_stats_op, .walk = recorded_walk_op,         \
        .check = recorded_check_op, .guards = (with_guards),                                       \
    }

ALLOT_FUNCTION allot_allocator allot_recorded_as_allocator(allot_recorded_allocator *recorded)
{
    static const struct allot_guard_operations guards = {
        .request = recorded_request_op, .free = recorded_free_at, .ward = recorded_ward_op};
    static const allot_operations guarded = RECORDED_OPERATIONS(recorded_usable_size_op, &guards);
    static const allot_operations plain = RECORDED_OPERATIONS(recorded_usable_size_op, NULL);
    // The collector tells an arena by its lack of sizes.
    static const allot_operations sizeless = RECORDED_OPERATIONS(NULL, NULL);
    const allot_operations *const inner = recorded->inner.operations;
    const allot_operations *const unguarded = inner->usable_size != NULL ? &plain : &sizeless;
    return (allot_allocator){.operations =
                                 ALLOT_GUARDS && inner->guards != NULL ? &guarded : unguarded,
                             .self = (allot_instance *)recorded};
}
