#include "slab/refuse.h"
#include "slab/slots.h"
#include "slab/supply.h"

#if !ALLOT_GUARDS

/// Serves a request for which a fixed slab has no slot.
ALLOT_INLINE void *slab_overflow(allot_slab *slab, size_t bytes)
{
    allot_heap *const heap = slab_heap(slab);
    return ALLOT_LIKELY(heap != NULL) ? allot_heap_alloc(heap, bytes)
                                      : allot_slab_refuse_request(slab, bytes, ALLOT_ALIGNMENT);
}

/// Serves a request whose class has no current page. Releases the lock.
ALLOT_INLINE void *slab_alloc_further(allot_slab *slab, size_t bytes, slab_class_id id,
                                      allot_lock_key key)
{
    slab_page *page = NULL;
    const slab_turn turn = slab_turn_page(slab, id, &page);
    if (turn == SLAB_DAMAGED) {
        return allot_slab_refuse_damaged(slab, slab, page, key);
    }
    if (turn == SLAB_EXHAUSTED) {
        const uint32_t held_bytes = slab_class_of(slab, id)->held_bytes;
        slab_leave(slab, key);
        return slab_is_fixed(slab) ? slab_overflow(slab, bytes)
                                   : allot_slab_grow(slab, bytes, id, held_bytes);
    }
    void *const slot = slab_take_slot(page);
    slab_leave(slab, key);
    return slot;
}

ALLOT_APART void *slab_alloc_past_full(allot_slab *slab, size_t bytes, slab_page *page,
                                       uint32_t used, allot_lock_key key)
{
    const slab_class_id id = page->class_id;
    slab_retire_page(slab, page, used);
    return slab_alloc_further(slab, bytes, id, key);
}

/// For a class whose `current` is no page of its own: there is none, or it is damaged.
ALLOT_APART void *slab_alloc_without_page(allot_slab *slab, size_t bytes, const slab_page *current,
                                          slab_class_id id, allot_lock_key key)
{
    if (ALLOT_UNLIKELY((const void *)current != slab_class_of(slab, id))) {
        return allot_slab_refuse_damaged(slab, slab, current, key);
    }
    return slab_alloc_further(slab, bytes, id, key);
}

ALLOT_FUNCTION void *allot_slab_alloc(allot_slab *slab, size_t bytes)
{
    if (ALLOT_UNLIKELY(bytes > slab_state_of(slab)->largest_slot)) {
        return slab_is_fixed(slab) ? slab_overflow(slab, bytes)
                                   : allot_slab_pass_to_heap(slab, bytes);
    }
    const slab_class_id id = *slab_route(slab, bytes);
    const allot_lock_key key = slab_enter(slab);
    slab_page *const page = slab_current_page(slab, id);
    if (ALLOT_UNLIKELY(page->class_id != id)) {
        return slab_alloc_without_page(slab, bytes, page, id, key);
    }
    if (ALLOT_UNLIKELY(slab_free_bits(page) == 0)) {
        return slab_alloc_past_full(slab, bytes, page, page->used, key);
    }
    void *const slot = slab_take_slot(page);
    slab_leave(slab, key);
    return slot;
}

#endif
