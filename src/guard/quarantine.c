// Freeing, and the blocks that wait after it.
#include "guard/calls.h"

#if ALLOT_GUARDS

ALLOT_APART void verify_and_retire(guard_ward ward, void *block, guard_parting parting,
                                   allot_site site)
{
    guard_shell shell;
    if (block != NULL && allot_guard_verify(ward, block, site, &shell)) {
        retire_shell(ward, shell, parting, site);
    }
}

ALLOT_FUNCTION void allot_guard_free(guard_ward ward, void *block, allot_site site)
{
    verify_and_retire(ward, block, GUARD_FILL_AND_HOLD, site);
}

ALLOT_FUNCTION void allot_guard_free_slowly(allot_instance *self, void *block, allot_site site,
                                            const guard_engine *engine)
{
    verify_and_retire((guard_ward){.engine = engine, .self = self}, block, GUARD_FILL_AND_HOLD,
                      site);
}

ALLOT_COLD void allot_guard_release_written(allot_instance *self, guard_cell cell, allot_site site,
                                            const guard_engine *engine)
{
    const guard_ward ward = {.engine = engine, .self = self};
    allot_guard_report_held(ward, cell, site);
    give_to_engine(ward, shell_in_cell(ward, cell), site);
}

ALLOT_FUNCTION void allot_guard_free_intact(guard_ward ward, void *block, allot_site site)
{
    verify_and_retire(ward, block, GUARD_LEAVE_INTACT, site);
}

/// Its `room` is 0 if the quarantine is empty.
ALLOT_INLINE guard_cell take_oldest_cell(guard_state *state)
{
    guard_books *const books = books_of(state);
    guard_cell oldest = {.room = 0};
    const allot_lock_key key = allot_lock_enter(&books->lock);
    if (ALLOT_LIKELY(state->held != 0)) {
        guard_cell *const cell =
            &state->quarantine[cell_after(state->next_cell, ALLOT_QUARANTINE_BLOCKS - state->held)];
        oldest = *cell;
        cell->room = 0;
        state->held--;
        note_change(books);
    }
    allot_lock_leave(&books->lock, key);
    return oldest;
}

ALLOT_FUNCTION bool allot_guard_release(guard_ward ward, uint32_t count, allot_site site)
{
    if (!has_quarantine(ward)) {
        return false;
    }
    guard_state *const state = state_of_ward(ward);
    for (; count != 0; count--) {
        const guard_cell oldest = take_oldest_cell(state);
        if (oldest.room == 0) {
            return false;
        }
        release_cell(ward, oldest, site);
    }
    return true;
}

ALLOT_FUNCTION void allot_empty_quarantine(allot_allocator allocator)
{
    guard_ward ward;
    for (size_t i = 0; ward_numbered(allocator, i, &ward); i++) {
        guard_empty_quarantine(ward, ALLOT_CALLER);
    }
}

ALLOT_FUNCTION bool allot_guard_holds(guard_ward ward, uintptr_t start, guard_site *freed_at)
{
    if (ward.engine->give == NULL) {
        const guard_grant grant = ward.engine->find(ward.self, start);
        if (grant.bytes < GUARD_ADDED_BYTES) {
            return false;
        }
        const guard_glance seen = glance_at(new_shell(start, grant.bytes, false));
        return seen.holds && !is_seen_live(seen) && has_account(owner_of(seen.tag));
    }
    guard_books *const books = books_of_ward(ward);
    for (uint32_t i = 0; has_quarantine(ward) && i < ALLOT_QUARANTINE_BLOCKS; i++) {
        const allot_lock_key key = allot_lock_enter(&books->lock);
        const guard_cell cell = state_of_ward(ward)->quarantine[i];
        allot_lock_leave(&books->lock, key);
        if (cell.room != 0 && shell_in_cell(ward, cell).start == start) {
            *freed_at = cell.freed_at;
            return true;
        }
    }
    return false;
}

#endif
