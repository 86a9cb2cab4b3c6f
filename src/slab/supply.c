// These use the heap's engine and not its entry points, since a lack of memory is no failure while
// there is something else to try.
#include "slab/supply.h"

#include "slab/pages.h"
#include "slab/room.h"

#if !ALLOT_GUARDS

ALLOT_COLD static void *slab_trim_and_pass(allot_slab *slab, size_t bytes)
{
    allot_slab_trim(slab);
    return allot_heap_alloc(slab_heap(slab), bytes);
}

ALLOT_FUNCTION void *allot_slab_pass_to_heap(allot_slab *slab, size_t bytes)
{
    allot_heap *const heap = slab_heap(slab);
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const uint32_t need = block_bytes_for(bytes);
    size_class class;
    if (ALLOT_LIKELY(bytes <= state_of(heap)->longest_request) && find_class(heap, need, &class)) {
        // The same call twice, so that each tier gets code of its own.
        if (!ALLOT_FOR_SIZE && class.tier == TIER_RANGED) {
            return serve(heap, first_of_class(heap, class), need, key);
        }
        return serve(heap, first_of_class(heap, class), need, key);
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    return slab_trim_and_pass(slab, bytes);
}

ALLOT_FUNCTION void *allot_slab_grow(allot_slab *slab, size_t bytes, slab_class_id id,
                                     uint32_t held_bytes)
{
    const slab_class *const class = slab_class_of(slab, id);
    uint32_t slots = slab_slots_wanted(slab, class, held_bytes);
    uint32_t need = slots * class->slot_bytes + SLAB_HEADER_BYTES;

    allot_heap *const heap = slab_heap(slab);
    const allot_lock_key heap_key = allot_lock_enter(&state_of(heap)->lock);
    candidate found;
    bool has_room = slab_find_room(heap, slab_ground_of(slab), need, &found);
    if (has_room && ALLOT_UNLIKELY(found.end - found.start < need)) {
        slots = slab_slots_in(class, found.end - found.start - SLAB_HEADER_BYTES);
        need = slots * class->slot_bytes + SLAB_HEADER_BYTES;
        has_room = slots >= SLAB_LEAST_SLOTS && need >= ALLOT_SLAB_STRETCH_BYTES;
    }
    if (ALLOT_UNLIKELY(!has_room)) {
        allot_lock_leave(&state_of(heap)->lock, heap_key);
        return allot_slab_pass_to_heap(slab, bytes);
    }
    void *const start = serve(heap, found, need, heap_key);
    if (start == NULL) {
        return NULL;
    }
    slab_page *const page = slab_format_page(slab, id, start, slots);
    const allot_lock_key key = slab_enter(slab);
    void *const slot = slab_adopt_page(slab, page, SLAB_SHORT_PAGE);
    slab_leave(slab, key);
    return slot;
}

#endif
