#include "heap/guarded.h"
#include "heap/trail.h"

/// With `holes`, it sprints where it can, and `visit` sees only the blocks in between.
ALLOT_INLINE bool follow_trail(allot_heap *heap, allot_visitor *visit, void *context,
                               hole_tally *holes)
{
    if (!stamp_is_sound(&state_of(heap)->stamp, heap, HEAP_MAGIC, HEAP_FORMAT_VERSION)) {
        return false;
    }
    heap_trail trail = {0};
    stride_outcome outcome = STRIDE_GOES_ON;
    while (outcome == STRIDE_GOES_ON) {
        if (holes != NULL && allot_heap_sprint(heap, &trail, holes)) {
            continue;
        }
        heap_stride stride = {0};
        allot_lock_key key;
        outcome = allot_heap_take_stride(heap, &trail, &stride, &key);
        allot_lock_leave(&state_of(heap)->lock, key);
        if (allot_heap_finish_stride(heap, &trail, &stride, visit, context) != NULL) {
            return true;
        }
    }
    return outcome == STRIDE_ENDED;
}

ALLOT_FUNCTION bool allot_heap_walk_shells(allot_instance *self, allot_visitor *visit,
                                           void *context)
{
    return follow_trail((allot_heap *)self, visit, context, NULL);
}

ALLOT_FUNCTION bool allot_heap_walk(allot_heap *heap, allot_visitor *visit, void *context)
{
    return ALLOT_GUARDS ? allot_guard_walk(allot_heap_ward(heap), visit, context)
                        : allot_heap_walk_shells((allot_instance *)heap, visit, context);
}

ALLOT_FUNCTION bool allot_note_if_hole(const allot_block *block, void *holes)
{
    if (!block->used) {
        note_hole(holes, (uint32_t)block->total_bytes);
    }
    return true;
}

ALLOT_FUNCTION bool allot_heap_count_holes(allot_heap *heap, hole_tally *holes)
{
    return ALLOT_GUARDS ? allot_heap_walk(heap, allot_note_if_hole, holes)
                        : follow_trail(heap, allot_note_if_hole, holes, holes);
}
