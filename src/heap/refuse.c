#include "heap/refuse.h"

#include "heap/diagnose.h"

ALLOT_COLD void *allot_heap_refuse_request(allot_heap *heap, size_t bytes, size_t alignment,
                                           allot_lock_key key)
{
    heap_state *const state = state_of(heap);
    record_failure(&state->failures, bytes, alignment, gauge_free_bytes(&state->gauge));
    allot_lock_leave(&state->lock, key);
    allot_on_out_of_memory(heap, bytes);
    return NULL;
}

ALLOT_COLD void *allot_heap_refuse_attempt(allot_heap *heap, allot_lock_key key)
{
    allot_lock_leave(&state_of(heap)->lock, key);
    return NULL;
}

ALLOT_COLD void *allot_heap_refuse_damaged(allot_heap *heap, heap_ref start, allot_lock_key key)
{
    allot_lock_leave(&state_of(heap)->lock, key);
    const uintptr_t block = address_of(heap, start) + HEADER_BYTES;
    if (ALLOT_GUARDS) {
        return pointer_to(block | 1U);
    }
    allot_on_fault(ALLOT_FAULT_DAMAGE, heap, pointer_to(block));
    return NULL;
}

ALLOT_COLD void allot_heap_refuse_block(allot_heap *heap, const void *block, allot_lock_key key)
{
    const allot_fault fault = diagnose_block(heap, block);
    allot_lock_leave(&state_of(heap)->lock, key);
    if (!ALLOT_GUARDS) { // Guards report for themselves.
        allot_on_fault(fault, heap, block);
    }
}
