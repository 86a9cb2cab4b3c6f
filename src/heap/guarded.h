/// The heap under guard. Without ALLOT_GUARDS only the last two functions are defined or called.
#ifndef ALLOT_HEAP_GUARDED_H
#define ALLOT_HEAP_GUARDED_H

#include "guard/ward.h"
#include "heap/attempt.h"
#include "heap/layout.h"

ALLOT_INLINE guard_state *heap_guard_state(const allot_heap *heap)
{
    return guard_state_before(state_of(heap));
}

/// For what the engine returned when it was asked for `bytes`.
ALLOT_INLINE guard_grant heap_grant_of(const void *result, size_t bytes)
{
    const uintptr_t shell = (uintptr_t)result;
    if (ALLOT_UNLIKELY(shell == 0 || shell % 2U != 0)) {
        return (guard_grant){.start = shell & ~(uintptr_t)1,
                             .fault = shell != 0 ? ALLOT_FAULT_DAMAGE : ALLOT_FAULT_NONE};
    }
    return (guard_grant){.start = shell, .bytes = block_bytes_for(bytes) - HEADER_BYTES};
}

guard_ward allot_heap_ward(allot_heap *heap);

// The heap's calls, for a call site that the caller gives. Two more are in allot/heap.h.

void *allot_heap_guarded_request(allot_heap *heap, void *block, size_t alignment, size_t bytes,
                                 allot_site site);
resize_result allot_heap_guarded_try_resize(allot_heap *heap, void *block, size_t alignment,
                                            size_t bytes, allot_site site);

// The heap's calls as they are without guards, on whole shells. The first two report nothing, and
// give an odd address if they meet damage there.

void *allot_heap_alloc_shell(allot_heap *heap, size_t bytes);
void *allot_heap_aligned_alloc_shell(allot_heap *heap, size_t alignment, size_t bytes);
resize_result allot_heap_resize_shell(allot_heap *heap, void *shell, size_t bytes);
bool allot_heap_walk_shells(allot_instance *self, allot_visitor *visit, void *context);
allot_check_status allot_heap_check_shells(allot_instance *self, allot_check_cursor *cursor,
                                           allot_visitor *visit, void *context);

#endif
