#include "heap/refuse.h"
#include "heap/regions.h"
#include "heap/release.h"

#if !ALLOT_GUARDS // With guards it is in guarded.c.

/// Frees the block at `start`, where one can start in `span`, and releases the lock.
ALLOT_INLINE void free_within(allot_heap *heap, heap_span span, heap_ref start, allot_lock_key key)
{
    if (ALLOT_UNLIKELY(!release(heap, span, start))) {
        allot_heap_refuse_block(heap, payload_at(heap, start), key);
        return;
    }
    allot_lock_leave(&state_of(heap)->lock, key);
}

ALLOT_APART void free_anywhere(allot_heap *heap, void *block, allot_lock_key key)
{
    const heap_ref start = start_of(heap, block);
    const heap_span span = span_around(heap, start);
    if (block == NULL) {
        allot_lock_leave(&state_of(heap)->lock, key);
    } else if (ALLOT_CHECKS && ALLOT_UNLIKELY(!can_hold_block(heap, span, start))) {
        allot_heap_refuse_block(heap, block, key);
    } else {
        free_within(heap, span, start, key);
    }
}

ALLOT_FUNCTION void allot_heap_free(allot_heap *heap, void *block)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const heap_ref start = opaque(start_of(heap, block));
    const heap_span span = first_span(heap);
    // The first region needs no search, and NULL is not in it.
    if (!ALLOT_FOR_SIZE && ALLOT_LIKELY(can_hold_block(heap, span, start))) {
        free_within(heap, span, start, key);
    } else {
        free_anywhere(heap, block, key);
    }
}

#endif
