// The count follows the lists. If they keep changing just where it has paused, or lead it to
// something that is no hole of theirs, it walks every block instead.
#include "heap/holes.h"

#include "heap/verify.h"

enum {
    HOLES_UNDER_THE_LOCK = 4,
    TRIES_AT_A_LIST = 3,
};

/// How far the count has come along one list.
typedef struct list_place {
    uint32_t number;
    uint32_t from; ///< The next link's two ends. This one is as a block's `previous`.
    heap_ref to;
    uint32_t passed_bytes;
} list_place;

ALLOT_INLINE void note_hole(hole_tally *holes, uint32_t bytes)
{
    holes->count++;
    holes->least_bytes = bytes < holes->least_bytes ? bytes : holes->least_bytes;
}

/// Moves `*place` on over a few holes, under the lock. False if the list no longer runs through it.
ALLOT_PEEKING bool pass_holes(const allot_heap *heap, list_place *place, hole_tally *holes)
{
    if (place->from == place->number) {
        place->to = *list_head(heap, place->number);
    } else if (*next_before(heap, place->from) != place->to) {
        return false;
    }
    for (uint32_t left = HOLES_UNDER_THE_LOCK; left != 0 && place->to != handle_ref(heap); left--) {
        const heap_ref end = place->to;
        if (!belongs_on_list(heap, end, place->number) ||
            *previous_before(heap, end) != place->from) {
            return false;
        }
        const uint32_t bytes = end - *footer_before(heap, end);
        note_hole(holes, bytes);
        place->passed_bytes += bytes;
        place->from = end;
        place->to = *next_before(heap, end);
    }
    // Holes that keep coming round again would otherwise keep the count going for ever.
    return place->passed_bytes <= gauge_free_bytes(&state_of(heap)->gauge);
}

/// Changes `*holes` only if it reaches the list's end.
ALLOT_INLINE bool count_list(const allot_heap *heap, uint32_t number, hole_tally *holes)
{
    for (uint32_t tries = 0; tries < TRIES_AT_A_LIST; tries++) {
        hole_tally tally = *holes;
        list_place place = {.number = number, .from = number};
        bool holds = true;
        while (holds) {
            const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
            holds = pass_holes(heap, &place, &tally);
            allot_lock_leave(&state_of(heap)->lock, key);
            if (holds && place.to == handle_ref(heap)) {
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
