#include "heap/guarded.h"
#include "heap/trail.h"

ALLOT_FUNCTION bool allot_heap_walk_shells(allot_instance *self, allot_visitor *visit,
                                           void *context)
{
    allot_heap *const heap = (allot_heap *)self;
    if (!stamp_is_sound(&state_of(heap)->stamp, heap, HEAP_MAGIC, HEAP_FORMAT_VERSION)) {
        return false;
    }
    heap_trail trail = {0};
    stride_outcome outcome = STRIDE_GOES_ON;
    while (outcome == STRIDE_GOES_ON) {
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

ALLOT_FUNCTION bool allot_heap_walk(allot_heap *heap, allot_visitor *visit, void *context)
{
    return ALLOT_GUARDS ? allot_guard_walk(allot_heap_ward(heap), visit, context)
                        : allot_heap_walk_shells((allot_instance *)heap, visit, context);
}
