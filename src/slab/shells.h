/// Slots as shells, for the engines of a guarded slab and of its caches. All of it runs under the
/// slab's lock.
#ifndef ALLOT_SLAB_SHELLS_H
#define ALLOT_SLAB_SHELLS_H

#include "slab/guarded.h"
#include "slab/verify.h"

typedef struct slab_seat {
    slab_page *page;
    uint32_t bit; ///< 0 if there is no such slot in use.
} slab_seat;

/// The slot at `shell`, of the cache with the class `id`, or with 0 of the slab itself.
ALLOT_INLINE slab_seat slab_seat_of(const allot_slab *slab, slab_class_id id, uintptr_t shell)
{
    const slab_ref nearby = slab_page_near(slab, pointer_to(shell));
    slab_seat seat = {.page = slab_at(slab, nearby)};
    if (ALLOT_LIKELY(nearby != 0 &&
                     (id == 0 ? slab_is_routed(slab, seat.page) : seat.page->class_id == id))) {
        seat.bit = slab_live_bit(seat.page,
                                 id == 0 ? seat.page->inverse : slab_class_of(slab, id)->inverse,
                                 slab_depth(seat.page, pointer_to(shell)));
    }
    return seat;
}

ALLOT_STEP guard_grant slab_find_shell(const allot_slab *slab, slab_class_id id, uintptr_t shell)
{
    const slab_seat seat = slab_seat_of(slab, id, shell);
    return seat.bit != 0
               ? (guard_grant){.start = shell, .bytes = seat.page->slot_bytes}
               : (guard_grant){.start = shell, .fault = slab_diagnose(slab, id, pointer_to(shell))};
}

/// A slot of the class `id`. None, and no fault, if it needs a further page.
ALLOT_INLINE guard_grant slab_take_shell(const allot_slab *slab, slab_class_id id)
{
    slab_page *page = NULL;
    const slab_turn turn = slab_find_page(slab, id, &page);
    if (ALLOT_LIKELY(turn == SLAB_TURNED)) {
        return (guard_grant){.start = (uintptr_t)slab_take_slot(page), .bytes = page->slot_bytes};
    }
    return (guard_grant){.start = (uintptr_t)page - GUARD_FRONT_BYTES,
                         .fault = turn == SLAB_DAMAGED ? ALLOT_FAULT_DAMAGE : ALLOT_FAULT_NONE};
}

ALLOT_INLINE bool slab_needs_page(guard_grant grant)
{
    return grant.bytes == 0 && grant.fault == ALLOT_FAULT_NONE;
}

/// Frees a slot that is in use, and returns whether its page is now empty and not kept.
ALLOT_INLINE bool slab_vacate(const allot_slab *slab, slab_seat seat)
{
    return slab_settle_page(slab, seat.page, seat.page->used - seat.bit);
}

#endif
