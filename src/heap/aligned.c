#include "heap/attempt.h"
#include "heap/guarded.h"
#include "heap/refuse.h"
#include "heap/take.h"

/// Serves a request at any alignment. A lack of memory is reported unless `is_attempt`.
ALLOT_STEP void *alloc_with_lead(allot_heap *heap, size_t alignment, size_t bytes, bool is_attempt)
{
    heap_state *const state = state_of(heap);
    const allot_lock_key key = allot_lock_enter(&state->lock);
    const size_t slack = slack_for(alignment);
    size_class class;
    if (bytes > state->longest_request || slack > state->longest_request - bytes ||
        !find_class(heap, block_bytes_for(bytes + slack), &class)) {
        return refuse_shortage(heap, bytes, alignment, key, is_attempt);
    }
    const candidate found = first_of_class(heap, class);
    if (is_damaged(heap, found)) {
        return allot_heap_refuse_damaged(heap, found.start, key);
    }

    const uintptr_t first = (uintptr_t)payload_at(heap, found.start) + ALLOT_GUARD_FRONT_BYTES;
    const uint32_t lead = (uint32_t)padding_to(first, alignment);
    const heap_ref start = found.start + lead;
    const uint32_t need = block_bytes_for(bytes);
    pop_candidate(heap, found);
    count_allocation(heap);
    gauge_take(&state->gauge, need);
    mark_used(heap, start, need, lead != 0 ? TAG_USED_AFTER_FREE : TAG_USED);
    if (lead != 0) {
        file_block(heap, found.start, start);
    }
    file_rest(heap, start + need, found.end);
    allot_lock_leave(&state->lock, key);
    return payload_at(heap, start);
}

ALLOT_FUNCTION void *allot_heap_aligned_alloc(allot_heap *heap, size_t alignment, size_t bytes)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    if (ALLOT_GUARDS) {
        return allot_heap_guarded_request(heap, NULL, alignment, bytes, ALLOT_CALLER);
    }
    return alignment <= GRANULE_BYTES ? allot_heap_alloc(heap, bytes)
                                      : alloc_with_lead(heap, alignment, bytes, false);
}

ALLOT_FUNCTION void *allot_heap_try_alloc(allot_heap *heap, size_t alignment, size_t bytes)
{
    if (ALLOT_GUARDS) {
        const guard_ward ward = allot_heap_ward(heap);
        guard_request request = request_by_allot(alignment, bytes, ALLOT_CALLER);
        return allot_guard_serve(&ward, 1, &request);
    }
    if (!ALLOT_FOR_SIZE && alignment <= GRANULE_BYTES) {
        return allot_heap_try_plain_alloc(heap, bytes);
    }
    return alloc_with_lead(heap, alignment, bytes, true);
}

#if ALLOT_GUARDS
ALLOT_FUNCTION void *allot_heap_aligned_alloc_shell(allot_heap *heap, size_t alignment,
                                                    size_t bytes)
{
    return alloc_with_lead(heap, alignment, bytes, true);
}
#endif
