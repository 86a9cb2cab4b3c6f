/// How a call on the heap fails. Each of these takes over the lock, releases it, then reports.
#ifndef ALLOT_HEAP_REFUSE_H
#define ALLOT_HEAP_REFUSE_H

#include "heap/layout.h"

/// A request that cannot be served. Returns NULL.
void *allot_heap_refuse_request(allot_heap *heap, size_t bytes, size_t alignment,
                                allot_lock_key key);

/// One that is neither counted nor reported, since its caller has more to try.
void *allot_heap_refuse_attempt(allot_heap *heap, allot_lock_key key);

/// With guards every request is an attempt: they report for themselves.
ALLOT_INLINE void *refuse_shortage(allot_heap *heap, size_t bytes, size_t alignment,
                                   allot_lock_key key, bool is_attempt)
{
    if (ALLOT_GUARDS) {
        allot_lock_leave(&state_of(heap)->lock, key);
        return NULL;
    }
    return is_attempt ? allot_heap_refuse_attempt(heap, key)
                      : allot_heap_refuse_request(heap, bytes, alignment, key);
}

/// A request that met a damaged free block, whose footer says `start`. Returns NULL. For guards it
/// reports nothing, and returns the block's address, made odd.
void *allot_heap_refuse_damaged(allot_heap *heap, heap_ref start, allot_lock_key key);

/// A pointer that is no used block between sound neighbours. Works out which fault that is.
void allot_heap_refuse_block(allot_heap *heap, const void *block, allot_lock_key key);

#endif
