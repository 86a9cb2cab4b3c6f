#include "heap/guarded.h"
#include "heap/take.h"

/// A lack of memory is reported unless `is_attempt`.
ALLOT_INLINE void *alloc_bare(allot_heap *heap, size_t bytes, bool is_attempt)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const uint32_t need = block_bytes_for(bytes);
    size_class class;
    if (ALLOT_FOR_SIZE) {
        if (bytes <= state_of(heap)->longest_request && find_class(heap, need, &class)) {
            return serve(heap, first_of_class(heap, class), need, key);
        }
    } else if (bytes <= RANGED_FROM_BYTES - GRANULE_BYTES - HEADER_BYTES) {
        // The steps of find_class, each with a `serve` of its own that knows the tier.
        class = exact_class(need);
        if (find_in_tier(heap, &class)) {
            return serve(heap, first_of_class(heap, class), need, key);
        }
        class = (size_class){.tier = TIER_RANGED, .index = 0};
        if (find_in_tier(heap, &class)) {
            return serve(heap, first_of_class(heap, class), need, key);
        }
    } else if (bytes <= state_of(heap)->longest_request) {
        class = least_ranged_class(heap, need);
        if (find_in_tier(heap, &class)) {
            return serve(heap, first_of_class(heap, class), need, key);
        }
    }
    return refuse_shortage(heap, bytes, ALLOT_ALIGNMENT, key, is_attempt);
}

ALLOT_FUNCTION void *allot_heap_try_plain_alloc(allot_heap *heap, size_t bytes)
{
    return alloc_bare(heap, bytes, true);
}

#if ALLOT_GUARDS
ALLOT_FUNCTION void *allot_heap_alloc_shell(allot_heap *heap, size_t bytes)
{
    return alloc_bare(heap, bytes, false);
}
#else // With guards it is in guarded.c.
ALLOT_FUNCTION void *allot_heap_alloc(allot_heap *heap, size_t bytes)
{
    return alloc_bare(heap, bytes, false);
}
#endif
