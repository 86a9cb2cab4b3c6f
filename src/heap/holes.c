// The count follows the lists. If they keep changing just where it has paused, or a link is
// damaged, it walks every block instead.
#include "heap/holes.h"

#include "heap/lists.h"
#include "heap/regions.h"

enum {
    HOLES_UNDER_THE_LOCK = 6,
    TRIES_AT_A_LIST = 3,
};

/// The link that the count will follow next.
typedef struct list_link {
    uint32_t from; ///< As a block's `previous`.
    heap_ref to;
} list_link;

ALLOT_INLINE void note_hole(hole_tally *holes, uint32_t bytes)
{
    holes->count++;
    holes->least_bytes = bytes < holes->least_bytes ? bytes : holes->least_bytes;
}

/// Moves `*link` on over a few holes, under the lock. False if its ends do not lead to each other,
/// as happens whenever either has left the list.
ALLOT_PEEKING bool pass_holes(const allot_heap *heap, list_link *link, hole_tally *holes)
{
    if (link->from < LIST_COUNT) {
        link->to = *list_head(heap, link->from);
    } else if (*next_before(heap, link->from) != link->to) {
        return false;
    }
    for (uint32_t left = HOLES_UNDER_THE_LOCK; left != 0 && link->to != handle_ref(heap); left--) {
        const heap_ref end = link->to;
        const heap_span span = span_around(heap, end);
        if (!can_end_at(span, end) || end - span.base <= SLIVER_BYTES ||
            *previous_before(heap, end) != link->from) {
            return false;
        }
        note_hole(holes, end - *footer_before(heap, end));
        *link = (list_link){.from = end, .to = *next_before(heap, end)};
    }
    return true;
}

/// Changes `*holes` only if it reaches the list's end.
ALLOT_INLINE bool count_list(const allot_heap *heap, uint32_t number, hole_tally *holes)
{
    for (uint32_t tries = 0; tries < TRIES_AT_A_LIST; tries++) {
        hole_tally tally = *holes;
        list_link link = {.from = number};
        bool holds = true;
        while (holds) {
            const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
            holds = pass_holes(heap, &link, &tally);
            allot_lock_leave(&state_of(heap)->lock, key);
            if (holds && link.to == handle_ref(heap)) {
                *holes = tally;
                return true;
            }
        }
    }
    return false;
}

ALLOT_INLINE bool count_lists(const allot_heap *heap, hole_tally *holes)
{
    hole_tally tally = *holes;
    for (uint32_t first = 0; first < LIST_COUNT; first += TIER_LISTS) {
        const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
        uint32_t map = *map_of(heap, class_numbered(first).tier);
        allot_lock_leave(&state_of(heap)->lock, key);
        while (map != 0) {
            const uint32_t number = first + leading_zeros(map);
            map ^= map_bit(class_numbered(number));
            if (number >= list_count(heap) || !count_list(heap, number, &tally)) {
                return false;
            }
        }
    }
    *holes = tally;
    return true;
}

ALLOT_FUNCTION static bool note_if_hole(const allot_block *block, void *holes)
{
    if (!block->used && block->total_bytes > SLIVER_BYTES) {
        note_hole(holes, (uint32_t)block->total_bytes);
    }
    return true;
}

ALLOT_FUNCTION bool allot_heap_count_holes(allot_heap *heap, hole_tally *holes)
{
    // Blocks in the quarantine count as free, and are on no list.
    return (!ALLOT_GUARDS &&
            stamp_is_sound(&state_of(heap)->stamp, heap, HEAP_MAGIC, HEAP_FORMAT_VERSION) &&
            count_lists(heap, holes)) ||
           allot_heap_walk(heap, note_if_hole, holes);
}
