#include "base/compiler.h"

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

ALLOT_FUNCTION static void *recorded_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                                size_t alignment, size_t bytes)
{
    allot_recorder *const recorder = recorded_of(self)->recorder;
    const allot_recorder_realloc call = {.old_block = (uintptr_t)block,
                                         .alignment = alignment_asked(alignment),
                                         .bytes = bytes,
                                         .site = ALLOT_CALLER,
                                         .began = allot_recorder_now(recorder)};
    void *const resized =
        allot_aligned_realloc(recorded_of(self)->inner, block, old_bytes, alignment, bytes);
    allot_recorder_note_realloc(recorder, &call, resized);
    return resized;
}

ALLOT_FUNCTION static void recorded_free_op(allot_instance *self, void *block)
{
    allot_recorder_note_free(recorded_of(self)->recorder, block, ALLOT_CALLER);
    allot_free(recorded_of(self)->inner, block);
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

ALLOT_FUNCTION allot_allocator allot_recorded_as_allocator(allot_recorded_allocator *recorded)
{
    static const allot_operations operations = {
        .alloc = recorded_alloc_op,
        .realloc = recorded_realloc_op,
        .free = recorded_free_op,
        .usable_size = recorded_usable_size_op,
        .stats = recorded_stats_op,
        .walk = recorded_walk_op,
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)recorded};
}
