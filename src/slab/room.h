/// Finding a free block in a slab's ground. This uses the heap's engine and not its entry points,
/// since it has to see which block the heap offers.
#ifndef ALLOT_SLAB_ROOM_H
#define ALLOT_SLAB_ROOM_H

#include "heap/take.h"
#include "slab/supply.h"

ALLOT_INLINE bool slab_lies_in(const allot_heap *heap, slab_ground ground, candidate found)
{
    return address_of(heap, found.start) - ground.address < ground.bytes;
}

/// Finds the heap's choice for `need` bytes, which is at least a stretch. If there is none in
/// `ground`, finds the largest block, which may be smaller, unless that is elsewhere too.
ALLOT_INLINE bool slab_find_room(const allot_heap *heap, slab_ground ground, uint32_t need,
                                 candidate *found)
{
    _Static_assert(ALLOT_SLAB_STRETCH_BYTES >= RANGED_FROM_BYTES, "only one tier is searched");
    const uint32_t map = *map_of(heap, TIER_RANGED);
    if (map == 0) {
        return false;
    }
    if (ALLOT_LIKELY(need / 8U <= state_of(heap)->longest_eighths)) {
        size_class class = least_ranged_class(heap, need);
        if (ALLOT_LIKELY(find_in_tier(heap, &class))) {
            *found = first_of_class(heap, class);
            if (ALLOT_LIKELY(slab_lies_in(heap, ground, *found))) {
                return true;
            }
        }
    }
    *found = first_of_highest(heap, TIER_RANGED, map);
    return slab_lies_in(heap, ground, *found);
}

#endif
