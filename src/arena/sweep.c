// What guards do to the blocks that a rewind is about to drop.
#include "arena/guarded.h"
#include "guard/calls.h"

#if ALLOT_GUARDS

typedef struct arena_broom {
    guard_ward ward;
    allot_site site;
    bool has_reported;
} arena_broom;

/// For a shell that is freed or damaged. A damaged one is credited if its tag has survived.
ALLOT_INLINE void arena_sweep_remains(arena_broom *broom, guard_shell shell)
{
    allot_report report = allot_guard_describe(broom->ward, shell);
    if (report.fault == ALLOT_FAULT_NONE) {
        return;
    }
    if (!broom->has_reported) {
        broom->has_reported = true;
        allot_guard_raise(broom->ward, &report, NULL, broom->site);
    }
    guard_forget(state_of_ward(broom->ward), shell.block);
    guard_hide(state_of_ward(broom->ward), shell.start, shell.bytes);
    sanitizer_look_away();
    const guard_finding found = examine_shell(shell, false);
    sanitizer_look_again();
    if (found.has_tag && standing_of(found.tag) != GUARD_FREED) {
        guard_books *const books = books_of_ward(broom->ward);
        const allot_lock_key key = allot_lock_enter(&books->lock);
        write_off(broom->ward, books, shell.bytes, found.size, found.tag);
        allot_lock_leave(&books->lock, key);
    }
}

ALLOT_FUNCTION static bool arena_sweep_shell(const allot_block *block, void *context)
{
    arena_broom *const broom = context;
    if (!is_shell(block)) {
        return true;
    }
    const guard_shell shell =
        new_shell((uintptr_t)block->address, (uint32_t)block->usable_bytes, false);
    if (is_live_shell(shell)) {
        retire_shell(broom->ward, shell, GUARD_FILL_AND_HOLD, broom->site);
    } else {
        arena_sweep_remains(broom, shell);
    }
    return true;
}

ALLOT_FUNCTION bool allot_arena_sweep(allot_arena *arena, const allot_mark *mark, allot_site site)
{
    if (!allot_arena_may_unwind(arena, mark)) {
        return false;
    }
    arena_broom broom = {.ward = allot_arena_ward(arena), .site = site};
    (void)allot_arena_walk_since(arena, mark, arena_sweep_shell, &broom);
    return true;
}

#endif
