/// A group whose parent is a heap: its state, and a map for each of the heap's regions.
#ifndef ALLOT_LOCAL_OVER_HEAP_H
#define ALLOT_LOCAL_OVER_HEAP_H

#include "local/engine.h"

/// One region. The entries of its map follow, after one that stays zero.
typedef struct ALLOT_MAY_ALIAS local_ground {
    shared_word next;
    uintptr_t address;
    uintptr_t bytes;
    uintptr_t first_stretch;
} local_ground;

/// The group's tables follow.
typedef struct ALLOT_MAY_ALIAS local_estate {
    allot_local_group group;
    allot_heap *heap;
    uint32_t stretch_shift;
    shared_word grounds; ///< A list, which only grows at its end.
} local_estate;

ALLOT_INLINE local_estate *local_estate_of(const allot_local_group *group)
{
    return pointer_to((uintptr_t)group);
}

ALLOT_INLINE local_ground *local_ground_after(const shared_word *link)
{
    // Without atomics this takes no lock. Whoever has a block has also seen its ground listed.
    return pointer_to(ALLOT_HAS_ATOMICS ? shared_load(NULL, link) : shared_peek(link));
}

ALLOT_INLINE bool local_ground_holds(const local_ground *ground, uintptr_t address)
{
    return address - ground->address < ground->bytes;
}

ALLOT_INLINE shared_word *local_entry_for(const local_estate *estate, const local_ground *ground,
                                          uintptr_t address)
{
    shared_word *const map = pointer_to((uintptr_t)(ground + 1));
    return map + 1 + ((address >> estate->stretch_shift) - ground->first_stretch);
}

/// Gives the region around `address` a map, if it has none. False if there is no room for it.
bool allot_local_cover(local_estate *estate, uintptr_t address);

/// See allocator/check.h.
allot_check_status allot_local_check_unit(allot_local *local, allot_check_cursor *cursor);

#endif
