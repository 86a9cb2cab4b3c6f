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

ALLOT_FUNCTION void allot_guard_free_intact(guard_ward ward, void *block, allot_site site)
{
    verify_and_retire(ward, block, GUARD_LEAVE_INTACT, site);
}

ALLOT_FUNCTION bool allot_guard_release_oldest(guard_ward ward, allot_site site)
{
    guard_state *const state = state_of_ward(ward);
    guard_books *const books = books_of(state);
    guard_cell oldest = {.room = 0};
    const allot_lock_key key = allot_lock_enter(&books->lock);
    if (has_quarantine(ward) && state->held != 0) {
        const uint32_t wrap = state->next_cell < state->held ? ALLOT_QUARANTINE_BLOCKS : 0U;
        guard_cell *const cell = &state->quarantine[state->next_cell + wrap - state->held];
        oldest = *cell;
        cell->room = 0;
        state->held--;
        note_change(books);
    }
    allot_lock_leave(&books->lock, key);
    if (oldest.room != 0) {
        release_cell(ward, oldest, site);
    }
    return oldest.room != 0;
}

ALLOT_FUNCTION void allot_guard_empty_quarantine(guard_ward ward, allot_site site)
{
    // Bounded, though others may be freeing.
    for (uint32_t n = 0; n < ALLOT_QUARANTINE_BLOCKS && allot_guard_release_oldest(ward, site);) {
        n++;
    }
}

ALLOT_FUNCTION void allot_empty_quarantine(allot_allocator allocator)
{
    guard_ward ward;
    for (size_t i = 0; ward_numbered(allocator, i, &ward); i++) {
        allot_guard_empty_quarantine(ward, ALLOT_CALLER);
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
        return seen.holds && !is_seen_live(seen);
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
