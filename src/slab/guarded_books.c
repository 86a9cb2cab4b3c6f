// What a slab keeps for its guards.
#include "slab/guarded.h"

#if ALLOT_GUARDS

_Static_assert(sizeof(slab_tally) <= ALLOT_SLAB_CLASS_BYTES, "slab.h has room for a tally");

ALLOT_FUNCTION void allot_slab_open_guards(allot_slab *slab, void *books, slab_ground ground,
                                           allot_heap *heap)
{
    guard_state *const guards = slab_guard_state(slab);
    const bool is_fixed = (uintptr_t)books - ground.address >= ground.bytes; // Else they lie in it.
    allot_guard_open(guards, books,
                     (is_fixed ? ground.address + ground.bytes : (uintptr_t)slab) -
                         (uintptr_t)books);
    ALLOT_MEMSET(books, 0, (uintptr_t)guards - (uintptr_t)books);
    ALLOT_MEMSET(slab_state_of(slab), 0, sizeof(slab_state));
    if (heap != NULL) {
        guards->books = heap_guard_state(heap)->books;
    }
    if (!is_fixed) {
        guard_watch_as(guards, heap_guard_state(heap));
    }
}

ALLOT_FUNCTION void allot_slab_open_tallies(allot_slab *slab, const allot_slab_row *rows)
{
    for (uint32_t i = 0; i < slab_state_of(slab)->class_count; i++) {
        *slab_tally_of(slab, slab_class_numbered(slab, i)) =
            (slab_tally){.most = rows != NULL ? rows[i].count : UINT32_MAX};
    }
}

ALLOT_FUNCTION void allot_slab_reset_tallies(allot_slab *slab)
{
    guard_books *const books = books_of(slab_guard_state(slab));
    allot_guard_reset_low_water(slab_guard_state(slab));
    for (uint32_t i = 0; i < slab_state_of(slab)->class_count; i++) {
        slab_tally *const tally = slab_tally_of(slab, slab_class_numbered(slab, i));
        const allot_lock_key key = allot_lock_enter(&books->lock);
        tally->peak = tally->live;
        allot_lock_leave(&books->lock, key);
    }
}

ALLOT_FUNCTION allot_slab_usage allot_slab_guarded_usage(allot_slab *slab, slab_class_id id,
                                                         uint32_t slots)
{
    guard_books *const books = books_of(slab_guard_state(slab));
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const slab_tally tally = *slab_tally_of(slab, id);
    allot_lock_leave(&books->lock, key);
    return (allot_slab_usage){
        .slot_bytes = (size_t)slab_class_of(slab, id)->slot_bytes - SLAB_SHELL_BYTES,
        .slots = slots,
        .used_slots = tally.live < slots ? tally.live : slots,
        .peak_slots = slab_is_fixed(slab) ? tally.peak : slots,
    };
}

#endif
