/// The half of the engine that finds a free block and carves a used one from it.
#ifndef ALLOT_HEAP_TAKE_H
#define ALLOT_HEAP_TAKE_H

#include "heap/counts.h"
#include "heap/refuse.h"
#include "heap/verify.h"

/// The first block of a list.
typedef struct candidate {
    size_class class;
    heap_ref start;
    heap_ref end;
} candidate;

ALLOT_INLINE candidate first_of_class(const allot_heap *heap, size_class class)
{
    const heap_ref end = *list_head(heap, list_number(class));
    const heap_ref start =
        class.tier == TIER_EXACT ? end - class.index * 8U : *footer_before(heap, end);
    return (candidate){.class = class, .start = start, .end = end};
}

/// The first block of a tier's highest class that has any. `map` is the tier's, and is not zero.
ALLOT_INLINE candidate first_of_highest(const allot_heap *heap, list_tier tier, uint32_t map)
{
    const size_class highest = {.tier = tier, .index = leading_zeros(map & (0U - map))};
    return first_of_class(heap, highest);
}

ALLOT_INLINE bool is_damaged(const allot_heap *heap, candidate found)
{
    if (!ALLOT_CHECKS) {
        return false;
    }
    // A start that came from a footer is followed only if it is near.
    if ((ALLOT_FOR_SIZE || found.class.tier == TIER_RANGED) &&
        in_eighths(found.end - found.start) > state_of(heap)->longest_eighths) {
        return true;
    }
    return ALLOT_UNLIKELY(*header_at(heap, found.start) != found.end) ||
           has_bad_links(heap, found.start, found.end);
}

/// Moves `*class` up to the least of its tier that has a block. False if there is none.
ALLOT_INLINE bool find_in_tier(const allot_heap *heap, size_class *class)
{
    const uint32_t map = *map_of(heap, class->tier) << class->index;
    if (map == 0) {
        return false;
    }
    class->index = class->index + leading_zeros(map);
    return true;
}

/// Where the ranged tier's search for `need` bytes starts: at their own class if its first block is
/// large enough, or else at the next, all of whose blocks are. For an empty list either will do.
ALLOT_INLINE size_class least_ranged_class(const allot_heap *heap, uint32_t need)
{
    const candidate own = first_of_class(heap, ranged_class(need));
    const uint32_t index = own.class.index + (own.end - own.start < need ? 1U : 0U);
    return (size_class){.tier = TIER_RANGED, .index = index};
}

/// The most bytes that can lie between a free block's start and a place aligned to `alignment`.
ALLOT_INLINE size_t slack_for(size_t alignment)
{
    return alignment > GRANULE_BYTES ? alignment - GRANULE_BYTES : 0U;
}

/// Finds the class whose first block serves `need` bytes, which some region could hold.
ALLOT_INLINE bool find_class(const allot_heap *heap, uint32_t need, size_class *class)
{
    *class = exact_class(need);
    if (need < RANGED_FROM_BYTES && find_in_tier(heap, class)) {
        return true;
    }
    *class = need < RANGED_FROM_BYTES ? (size_class){.tier = TIER_RANGED, .index = 0}
                                      : least_ranged_class(heap, need);
    return find_in_tier(heap, class);
}

ALLOT_INLINE void pop_candidate(allot_heap *heap, candidate found)
{
    if (ALLOT_FOR_SIZE) {
        unlist_block(heap, found.end);
    } else if (UNMAPS_WITHOUT_BRANCH) {
        skip_and_unmap(heap, found.class, *next_before(heap, found.end));
    } else if (skip_to(heap, list_number(found.class), *next_before(heap, found.end))) {
        unmap(heap, found.class);
    }
}

/// Frees what is left, if anything, of a free block that is off its list and used up to `rest`.
ALLOT_INLINE void file_rest(allot_heap *heap, heap_ref rest, heap_ref end)
{
    if (rest == end) {
        retag(heap, end, TAG_USED_AFTER_FREE, TAG_USED);
    } else {
        file_block(heap, rest, end);
    }
}

/// Uses the first `need` bytes of `found`, and leaves the rest free.
ALLOT_INLINE void carve(allot_heap *heap, candidate found, uint32_t need)
{
    count_allocation(heap);
    gauge_take(&state_of(heap)->gauge, need);
    mark_used(heap, found.start, need, TAG_USED);
    const heap_ref rest = found.start + need;
    const uint32_t rest_bytes = found.end - rest;
    if (!ALLOT_FOR_SIZE && found.class.tier == TIER_RANGED &&
        ALLOT_LIKELY(rest_bytes >= RANGED_FROM_BYTES)) {
        // A large block often stays in its class.
        mark_free(heap, rest, found.end, TAG_LISTED);
        if (SHUNS_COUNTING_ZEROS && is_coarse_list_for(list_number(found.class), rest_bytes)) {
            return;
        }
        const size_class class = ranged_class(rest_bytes);
        if (ALLOT_UNLIKELY(class.index != found.class.index)) {
            pop_candidate(heap, found);
            push_block(heap, class, found.end);
        }
    } else if (!ALLOT_FOR_SIZE && rest_bytes > SLIVER_BYTES) {
        mark_free(heap, rest, found.end, TAG_LISTED);
        pop_candidate(heap, found);
        push_block(heap, exact_class(rest_bytes), found.end);
    } else if (!ALLOT_FOR_SIZE && ALLOT_UNLIKELY(rest_bytes != 0)) {
        pop_candidate(heap, found);
        mark_free(heap, rest, found.end, TAG_SLIVER);
    } else {
        pop_candidate(heap, found);
        file_rest(heap, rest, found.end);
    }
}

/// Carves `need` bytes from `found` and releases the lock. NULL after a fault.
ALLOT_STEP void *serve(allot_heap *heap, candidate found, uint32_t need, allot_lock_key key)
{
    if (is_damaged(heap, found)) {
        return allot_heap_refuse_damaged(heap, found.start, key);
    }
    carve(heap, found, need);
    allot_lock_leave(&state_of(heap)->lock, key);
    return payload_at(heap, found.start);
}

/// What allot_heap_try_alloc does for the default alignment, without guards.
void *allot_heap_try_plain_alloc(allot_heap *heap, size_t bytes);

#endif
