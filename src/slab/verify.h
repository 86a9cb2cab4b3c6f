/// Whether bookkeeping is sound, at any ALLOT_CHECKS, following no word that it has not checked.
#ifndef ALLOT_SLAB_VERIFY_H
#define ALLOT_SLAB_VERIFY_H

#include "slab/slots.h"

/// Whether the stamp is right, and what never changes agrees with itself. Needs no lock.
ALLOT_STEP bool slab_state_is_sound(const allot_slab *slab)
{
    const slab_state *const state = slab_state_of(slab);
    const uint32_t to_ground_end = state->ground + state->ground_bytes - slab_ref_to(slab, slab);
    return stamp_is_sound(&state->stamp, slab, SLAB_MAGIC, SLAB_FORMAT_VERSION) &&
           state->first_stretch == slab_first_stretch(state->ground) &&
           state->stretch_count == slab_stretch_count(state->ground_bytes) &&
           (slab_is_fixed(slab) || slab_heap(slab) != NULL) &&
           state->class_count - 1U < ALLOT_SLAB_MAX_ROWS &&
           state->largest_slot <= SLAB_LARGEST_SLOT &&
           state->largest_slot % ALLOT_SLAB_STEP_BYTES == 0 &&
           slab_class_numbered(slab, state->class_count) <= to_ground_end;
}

/// Whether `bytes` of words at `ref`, which may be any value, lie in the ground.
ALLOT_INLINE bool slab_is_grounded(const allot_slab *slab, slab_ref ref, uint32_t bytes)
{
    const slab_state *const state = slab_state_of(slab);
    const uint32_t offset = ref - state->ground;
    return ref % sizeof(allot_word) == 0 && offset <= state->ground_bytes &&
           bytes <= state->ground_bytes - offset;
}

/// Whether the header at `ref`, which may be any value, agrees with itself and with its class.
ALLOT_STEP bool slab_page_is_sound(const allot_slab *slab, slab_ref ref)
{
    if (!slab_is_grounded(slab, ref, sizeof(slab_page))) {
        return false;
    }
    const slab_page *const page = slab_at(slab, ref);
    const slab_class *const class = slab_class_of(slab, page->class_id);
    const bool has_class =
        slab_is_routed(slab, page)
            ? class->inverse == page->inverse
            : page->inverse == SLAB_NO_INVERSE &&
                  slab_is_grounded(slab, slab_ref_to(slab, class), sizeof *class) &&
                  (uint32_t)page->slot_bytes * class->inverse == 1U << SLAB_INVERSE_SHIFT;
    if (!has_class || class->slot_bytes != page->slot_bytes ||
        page->slots - 1U >= ALLOT_SLAB_PAGE_SLOTS) {
        return false;
    }
    const uint32_t closed = slab_slot_bits(page->slots) ^ page->open;
    return slab_is_grounded(slab, ref - slab_all_slot_bytes(page), slab_all_slot_bytes(page)) &&
           (closed & (slab_is_fixed(slab) ? page->open : UINT32_MAX)) == 0 &&
           (page->used & ~(page->open | SLAB_ATTACHED | SLAB_KEPT)) == 0;
}

/// Which mistake a pointer is that is no live slot of the cache with the class `id`, or with 0 of
/// the slab itself.
ALLOT_INLINE allot_fault slab_diagnose(const allot_slab *slab, slab_class_id id, const void *block)
{
    const slab_ref nearby = slab_page_near(slab, block);
    if (nearby == 0) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    if (!slab_page_is_sound(slab, nearby)) {
        return ALLOT_FAULT_DAMAGE;
    }
    const slab_page *const page = slab_at(slab, nearby);
    const uint32_t depth = slab_depth(page, block);
    if (!slab_page_holds(page, depth) ||
        (id == 0 ? !slab_is_routed(slab, page) : page->class_id != id)) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    return slab_slot_number(slab_class_of(slab, page->class_id)->inverse, depth) <= page->slots
               ? ALLOT_FAULT_DOUBLE_FREE
               : ALLOT_FAULT_MISALIGNED_POINTER;
}

#endif
