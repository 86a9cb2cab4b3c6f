/// Showing a sanitizer which bytes are the program's. Without one, all of this is empty.
#ifndef ALLOT_GUARD_WATCH_H
#define ALLOT_GUARD_WATCH_H

#include "guard/layout.h"

/// The bits of guard_state's `watching`.
enum {
    GUARD_HIDES = 1, ///< Memory may be forbidden.
    GUARD_NAMES = 2, ///< Valgrind may be told of each block, for its messages and its leak check.
};

/// For each piece of an allocator's memory, before anything is written in it. Returns the bits of
/// `watching` that it allows.
uint32_t allot_guard_watch(const guard_state *state, void *memory, size_t bytes);

/// For an allocator whose memory is blocks of GUARD_OWNER_ALLOT in `parent`, which are not named.
ALLOT_INLINE void guard_watch_as(guard_state *state, const guard_state *parent)
{
#if ALLOT_VALGRIND
    if ((parent->watching & GUARD_NAMES) != 0 && !VALGRIND_MEMPOOL_EXISTS(state)) {
        VALGRIND_CREATE_MEMPOOL(state, ALLOT_GUARD_BACK_BYTES, 0);
    }
#endif
    state->watching = parent->watching;
}

ALLOT_INLINE void guard_hide(const guard_state *state, uintptr_t start, size_t bytes)
{
    if (ALLOT_SANITIZES && (state->watching & GUARD_HIDES) != 0) {
        sanitizer_hide(pointer_to(start), bytes);
    }
}

/// For a new block in a hidden shell. One that will hold other blocks must not be named.
ALLOT_INLINE void guard_show(const guard_state *state, uintptr_t block, size_t bytes, bool is_named)
{
#if ALLOT_VALGRIND
    if (is_named && (state->watching & GUARD_NAMES) != 0) {
        VALGRIND_MEMPOOL_ALLOC(state, block, bytes);
    }
    (void)VALGRIND_MAKE_MEM_UNDEFINED(block, bytes);
#else
    (void)state;
    (void)is_named;
    sanitizer_reveal(pointer_to(block), bytes);
#endif
}

/// For a block that is being freed, whether or not it was named.
ALLOT_INLINE void guard_forget(const guard_state *state, uintptr_t block)
{
#if ALLOT_VALGRIND
    sanitizer_look_away();
    VALGRIND_MEMPOOL_FREE(state, block);
    sanitizer_look_again();
#else
    (void)state;
    (void)block;
#endif
}

#endif
