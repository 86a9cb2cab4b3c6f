/// Setting up books and classes, for every kind of slab and cache.
#ifndef ALLOT_SLAB_OPENING_H
#define ALLOT_SLAB_OPENING_H

#include "slab/guarded.h"
#include "slab/supply.h"

_Static_assert(sizeof(slab_state) == ALLOT_SLAB_STATE_BYTES, "slab.h has the state's size");
_Static_assert(sizeof(slab_class) == ALLOT_SLAB_CLASS_BYTES, "slab.h has a class's size");
_Static_assert(sizeof(slab_fixed_page) <= SLAB_HEADER_BYTES, "slab.h has room for a header");

/// The number that gives 2^SLAB_INVERSE_SHIFT when multiplied by `slot_bytes`, modulo 2^32. Times
/// the distance of slot n it gives n, shifted so; times any other distance within a page's reach,
/// it gives something else.
ALLOT_STEP uint32_t slab_inverse_of(uint32_t slot_bytes)
{
    _Static_assert(ALLOT_SLAB_MAX_SLOT_BYTES <= 1 << SLAB_INVERSE_SHIFT, "the shift cancels twos");
    const uint32_t twos = 31U - leading_zeros(slot_bytes & (0U - slot_bytes));
    return inverse_of_odd(slot_bytes >> twos) << (SLAB_INVERSE_SHIFT - twos);
}

/// Makes a class with no page.
ALLOT_STEP void slab_open_class(const allot_slab *slab, slab_class *class, uint32_t slot_bytes)
{
    class->current = slab_ref_to(slab, class);
    class->pages.next = class->pages.previous = slab_ref_to(slab, &class->pages);
    class->inverse = slab_inverse_of(slot_bytes);
    class->slot_bytes = (uint16_t)slot_bytes;
    class->reciprocal = (uint16_t)((1U << SLAB_RECIPROCAL_SHIFT) / slot_bytes);
    class->held_bytes = 0;
}

/// Starts the books at `books`, with an empty map and no class yet.
ALLOT_STEP allot_slab *slab_open_books(void *books, slab_ground ground, uint32_t largest_slot,
                                       allot_heap *heap)
{
    const uint32_t map_bytes = ALLOT_SLAB_MAP_BYTES(ground.bytes);
    if (!ALLOT_GUARDS) {
        ALLOT_MEMSET(books, 0, map_bytes + sizeof(slab_state));
    }
    allot_slab *const slab =
        pointer_to((uintptr_t)books + map_bytes + ALLOT_GUARD_STATE_BYTES + sizeof(slab_state));
    if (ALLOT_GUARDS) {
        allot_slab_open_guards(slab, books, ground, heap);
    }
    slab_state *const state = slab_state_of(slab);
    state->stamp = stamp_for(slab, SLAB_MAGIC, SLAB_FORMAT_VERSION);
    state->heap = widen((uintptr_t)heap);
    state->ground = slab_ref_to(slab, pointer_to(ground.address));
    state->ground_bytes = ground.bytes;
    state->largest_slot = largest_slot;
    state->first_stretch = slab_first_stretch(state->ground);
    state->stretch_count = slab_stretch_count(ground.bytes);
    return slab;
}

/// Adds the next class, and routes to it the sizes above `last_slot`, the size of the one before.
ALLOT_STEP slab_class_id slab_add_class(allot_slab *slab, uint32_t last_slot, uint32_t slot_bytes)
{
    const slab_class_id id = slab_class_numbered(slab, slab_state_of(slab)->class_count++);
    slab_open_class(slab, slab_class_of(slab, id), slot_bytes);
    const slab_half *const last = slab_route(slab, slot_bytes);
    for (slab_half *route = slab_route(slab, last_slot == 0 ? 0U : last_slot + 1U); route <= last;
         route++) {
        *route = (uint16_t)id;
    }
    return id;
}

#endif
