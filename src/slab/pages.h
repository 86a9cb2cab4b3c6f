/// The life of a page: into the map, among the spares, and out again.
#ifndef ALLOT_SLAB_PAGES_H
#define ALLOT_SLAB_PAGES_H

#include "slab/slots.h"

enum {
    /// The most entries of the map that are filled without a loop.
    SLAB_FILL_ENTRIES = 16,
    /// A growing slab's largest class.
    SLAB_LARGEST_GROWN_SLOT = 1024,
    /// A page from the heap has this many slots or more, so one free never takes it from full to
    /// empty.
    SLAB_LEAST_SLOTS = 2,
    /// The range of what a class asks for. With the slots that slab_slots_for adds, a page then
    /// reaches over at least one entry of the map, and a class's own over SLAB_FILL_ENTRIES at
    /// most.
    SLAB_LEAST_PAGE_BYTES = ALLOT_SLAB_STRETCH_BYTES - SLAB_HEADER_BYTES,
    SLAB_MOST_PAGE_BYTES = SLAB_FILL_ENTRIES * ALLOT_SLAB_STRETCH_BYTES - SLAB_HEADER_BYTES -
                           SLAB_LEAST_SLOTS * (SLAB_LARGEST_GROWN_SLOT + SLAB_SHELL_BYTES),
};

/// How many slots of a class fit in `bytes`, which is below 64 KiB, or one fewer.
ALLOT_INLINE uint32_t slab_slots_in(const slab_class *class, uint32_t bytes)
{
    return bytes * class->reciprocal >> SLAB_RECIPROCAL_SHIFT;
}

/// The slots of a page that is to cover `bytes`, if one can.
ALLOT_INLINE uint32_t slab_slots_for(const slab_class *class, uint32_t bytes)
{
    const uint32_t slots = slab_slots_in(class, bytes) + SLAB_LEAST_SLOTS;
    return slots < ALLOT_SLAB_PAGE_SLOTS ? slots : ALLOT_SLAB_PAGE_SLOTS;
}

/// The slots of a class's next page. Pages grow with the class, so that a busy one seldom goes to
/// the heap, and a rare one wastes little.
ALLOT_INLINE uint32_t slab_slots_wanted(const allot_slab *slab, const slab_class *class,
                                        uint32_t held_bytes)
{
    const uint32_t bytes = slab_state_of(slab)->first_page_bytes + held_bytes / 8U;
    return slab_slots_for(class, bytes < SLAB_MOST_PAGE_BYTES ? bytes : SLAB_MOST_PAGE_BYTES);
}

/// Whether a page is known to reach over SLAB_FILL_ENTRIES at most.
typedef enum slab_page_length {
    SLAB_SHORT_PAGE,
    SLAB_ANY_PAGE,
} slab_page_length;

/// Fills from `low` to `high`, at most SLAB_FILL_ENTRIES, from both ends. Stores may overlap.
ALLOT_INLINE void slab_fill_entries(allot_word *low, allot_word *high, slab_ref value)
{
    const uintptr_t apart = (uintptr_t)high - (uintptr_t)low;
    low[0] = high[0] = value;
    if (apart < 2U * sizeof *low) {
        return;
    }
    low[1] = high[-1] = value;
    if (apart < 4U * sizeof *low) {
        return;
    }
    low[2] = low[3] = high[-2] = high[-3] = value;
    if (apart < 8U * sizeof *low) {
        return;
    }
    low[4] = low[5] = low[6] = low[7] = high[-4] = high[-5] = high[-6] = high[-7] = value;
}

/// Sets the map's entries for the reach of a page of `page_bytes`.
ALLOT_INLINE void slab_map_page(const allot_slab *slab, const slab_page *page, uint32_t page_bytes,
                                slab_ref value, slab_page_length length)
{
    const void *const below = pointer_to((uintptr_t)page - page_bytes);
    allot_word *const high = slab_map_entry(slab, slab_stretch_of(slab, below) + 1U);
    allot_word *low = slab_map_entry(slab, slab_stretch_of(slab, page));
    for (; length == SLAB_ANY_PAGE && high - low >= SLAB_FILL_ENTRIES; low++) {
        *low = value;
    }
    slab_fill_entries(low, high, value);
}

/// Writes the header of an empty, attached page whose slots begin at `start`, and returns it.
ALLOT_INLINE slab_page *slab_format_page(const allot_slab *slab, slab_class_id id, void *start,
                                         uint32_t slots)
{
    const slab_class *const class = slab_class_of(slab, id);
    const uint16_t slot_bytes = class->slot_bytes;
    slab_page *const page = pointer_to((uintptr_t)start + (uint32_t)(slots * slot_bytes));
    page->inverse = class->inverse;
    page->class_id = id;
    page->slot_bytes = slot_bytes;
    page->slots = (uint16_t)slots;
    page->used = SLAB_ATTACHED;
    page->open = slab_slot_bits(slots);
    return page;
}

/// Takes in a formatted page from the heap, and hands out a slot of it.
ALLOT_INLINE void *slab_adopt_page(const allot_slab *slab, slab_page *page, slab_page_length length)
{
    slab_class *const class = slab_class_of(slab, page->class_id);
    const uint32_t bytes = slab_all_slot_bytes(page);
    void *const slot = slab_slot_at(page, 1);
    page->used = SLAB_ATTACHED | slab_slot_bit(1);
    class->held_bytes += bytes;
    // Another thread, or a constructor, may have given the class a page meanwhile.
    if (ALLOT_UNLIKELY(class->current != slab_ref_to(slab, class))) {
        slab_list_page(slab, page);
    } else {
        class->current = slab_ref_to(slab, page);
    }
    slab_map_page(slab, page, bytes + SLAB_HEADER_BYTES, slab_ref_to(slab, page), length);
    return slot;
}

/// Makes `page`, which is empty or NULL, the spare. Returns the one before, if that is empty too.
ALLOT_INLINE slab_page *slab_swap_spare(const allot_slab *slab, allot_word *spare, slab_page *page)
{
    const slab_ref before = *spare;
    *spare = 0;
    if (page != NULL) {
        *spare = slab_ref_to(slab, page);
        page->used = SLAB_ATTACHED | SLAB_KEPT;
    }
    if (before == 0) {
        return NULL;
    }
    slab_page *const old = slab_at(slab, before);
    old->used &= ~SLAB_KEPT;
    return old->used == SLAB_ATTACHED ? old : NULL;
}

/// Undoes slab_adopt_page for an empty page, and returns its block of the heap.
ALLOT_INLINE void *slab_disown_page(const allot_slab *slab, const slab_page *page,
                                    slab_page_length length)
{
    const uint32_t bytes = slab_all_slot_bytes(page);
    slab_class_of(slab, page->class_id)->held_bytes -= bytes;
    slab_withdraw_page(slab, page);
    slab_map_page(slab, page, bytes + SLAB_HEADER_BYTES, 0, length);
    return pointer_to((uintptr_t)page - bytes);
}

/// Makes `page`, which is empty or NULL, a spare in place of the oldest, releases the lock, and
/// gives that one back to the heap if it is empty.
void allot_slab_replace_spare(allot_slab *slab, slab_page *page, allot_lock_key key);

#endif
