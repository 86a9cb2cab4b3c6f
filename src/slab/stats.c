#include "slab/guarded.h"
#include "slab/scan.h"
#include "slab/slots.h"

ALLOT_INLINE size_t slab_lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/// What the heap counts as used for a growing slab's books and pages.
ALLOT_INLINE size_t slab_borrowed_bytes(const allot_slab *slab, slab_census pages)
{
    const slab_state *const state = slab_state_of(slab);
    const uint32_t books =
        slab_books_bytes(state->class_count, state->largest_slot, state->ground_bytes);
    return pages.page_bytes + (size_t)slab_block_bytes(books);
}

/// With guards, corrects a census of all pages, in which the quarantine counts as used.
ALLOT_INLINE slab_census slab_less_quarantine(const allot_slab *slab, slab_census pages)
{
    const allot_stats slots =
        allot_guard_stats(slab_guard_state(slab), (allot_stats){.free_bytes = pages.slot_bytes});
    pages.used_bytes = (uint32_t)slots.used_bytes;
    pages.open_bytes =
        pages.slot_bytes - (slab_is_fixed(slab) ? (uint32_t)slots.lowest_free_bytes : 0U);
    return pages;
}

ALLOT_FUNCTION allot_stats allot_slab_stats(allot_slab *slab)
{
    const slab_state *const state = slab_state_of(slab);
    slab_census pages = allot_slab_take_census(slab, 0);
    if (ALLOT_GUARDS) {
        pages = slab_less_quarantine(slab, pages);
    }
    allot_stats stats = {0};
    if (slab_heap(slab) != NULL) {
        stats = allot_heap_stats(slab_heap(slab));
    } else {
        const allot_lock_key key = slab_enter(slab);
        stats.failures = state->failures.count;
        stats.last_failure = last_failure(&state->failures);
        slab_leave(slab, key);
    }
    // Other threads may make and free pages meanwhile, so each share is held within the whole.
    const size_t borrowed = slab_is_fixed(slab) ? 0U : slab_borrowed_bytes(slab, pages);
    const size_t used = stats.used_bytes - slab_lesser(borrowed, stats.used_bytes);
    const size_t free = stats.free_bytes + pages.slot_bytes - pages.used_bytes;
    stats.total_bytes += state->own_bytes;
    stats.free_bytes = slab_lesser(free, stats.total_bytes);
    stats.used_bytes = slab_lesser(used + pages.used_bytes, stats.total_bytes - stats.free_bytes);
    stats.overhead_bytes = stats.total_bytes - stats.free_bytes - stats.used_bytes;
    stats.lowest_free_bytes += pages.slot_bytes - pages.open_bytes;
    return stats;
}

ALLOT_FUNCTION allot_slab_usage allot_slab_class_usage(allot_slab *slab, size_t index)
{
    if (index >= slab_state_of(slab)->class_count) {
        return (allot_slab_usage){0};
    }
    const slab_class_id id = slab_class_numbered(slab, (uint32_t)index);
    const uint32_t slot_bytes = slab_class_of(slab, id)->slot_bytes;
    const slab_census pages = allot_slab_take_census(slab, id);
    if (ALLOT_GUARDS) {
        return allot_slab_guarded_usage(slab, id, pages.slot_bytes / slot_bytes);
    }
    return (allot_slab_usage){
        .slot_bytes = slot_bytes,
        .slots = pages.slot_bytes / slot_bytes,
        .used_slots = pages.used_bytes / slot_bytes,
        .peak_slots = pages.open_bytes / slot_bytes,
    };
}

ALLOT_INLINE void slab_close_free_slots(const allot_slab *slab, slab_fixed_page *fixed)
{
    slab_page *const page = &fixed->page;
    if (slab_free_bits(page) == 0) {
        return;
    }
    if (page->open == slab_slot_bits(page->slots)) {
        slab_class *const class = slab_class_of(slab, page->class_id);
        fixed->next_closed = class->first_closed;
        class->first_closed = slab_ref_to(slab, page);
    }
    slab_withdraw_page(slab, page);
    page->used -= SLAB_ATTACHED;
    page->open &= page->used;
}

ALLOT_FUNCTION void allot_slab_reset_low_water(allot_slab *slab)
{
    if (slab_heap(slab) != NULL) {
        allot_heap_reset_low_water(slab_heap(slab));
    }
    if (!slab_is_fixed(slab)) {
        return;
    }
    if (ALLOT_GUARDS) {
        allot_slab_reset_tallies(slab);
    }
    slab_scan scan = {0};
    allot_lock_key key;
    for (slab_page *page; (page = allot_slab_next_page(slab, &scan, &key)) != NULL;) {
        slab_close_free_slots(slab, (slab_fixed_page *)page);
        slab_leave(slab, key);
    }
}
