/// With guards, the used bytes of a chunk are a chain of shells, from their first multiple of 8. A
/// shell has no header: its size says how long it is. What alignment or shrinking leaves between
/// two shells is a gap, which has its length in the place of a site and that plus ARENA_GAP_MARK in
/// the place of a size. A shell that has been freed stays in the chain until a rewind.
///
/// All of this runs under the lock.
#ifndef ALLOT_ARENA_SHELLS_H
#define ALLOT_ARENA_SHELLS_H

#include "arena/layout.h"
#include "guard/shell.h"

#define ARENA_GAP_MARK 0x21706147U

enum {
    ARENA_STEP_BYTES = GUARD_FRONT_BYTES,
};

/// The shell at `start` for `bytes`, which include GUARD_ADDED_BYTES.
ALLOT_INLINE guard_shell arena_shell_for(uintptr_t start, size_t bytes)
{
    return new_shell(start,
                     (uint32_t)((bytes + ARENA_STEP_BYTES - 1U) & ~(size_t)(ARENA_STEP_BYTES - 1)),
                     false);
}

ALLOT_INLINE void arena_mark_gap(uintptr_t start, uint32_t bytes)
{
    if (bytes != 0) {
        *word_at(start) = bytes;
        *word_at(start + GUARD_FRONT_BYTES - 4U) = bytes + ARENA_GAP_MARK;
    }
}

/// Whether the words in the places of a site and a size start a gap that fits in `room`.
ALLOT_INLINE bool arena_is_gap(uint32_t site_word, uint32_t size_word, uint32_t room)
{
    return size_word == site_word + ARENA_GAP_MARK && site_word - 1U < room;
}

/// Writes enough of a shell that the chain can be followed while the rest is being made.
ALLOT_INLINE void arena_stake_out(guard_shell shell, size_t bytes)
{
    const uint32_t size = (uint32_t)bytes - GUARD_ADDED_BYTES;
    *size_word_in(shell) = size ^ GUARD_WORD;
    tag_in(shell)[-1] = GUARD_WORD;
    *tag_in(shell) = GUARD_FREED | parity_of(GUARD_FREED ^ size);
}

/// A shell for `bytes` from the newest chunk, or all zero.
ALLOT_INLINE guard_shell arena_take_shell(allot_arena *arena, size_t alignment, size_t bytes)
{
    const uint32_t room = arena->room;
    const uintptr_t next = narrow(arena->end) - room;
    const uintptr_t lead =
        ALLOT_ALIGNMENT < ARENA_STEP_BYTES ? padding_to(next, ARENA_STEP_BYTES) : 0U;
    const uintptr_t gap =
        alignment > ARENA_STEP_BYTES ? padding_to(next + lead + GUARD_FRONT_BYTES, alignment) : 0U;
    const guard_shell shell = arena_shell_for(next + lead + gap, bytes);
    if (ALLOT_UNLIKELY(lead + gap + shell.bytes > room)) {
        return (guard_shell){.start = 0};
    }
    arena->room = room - (uint32_t)(lead + gap + shell.bytes);
    arena_mark_gap(next + lead, (uint32_t)gap);
    if (ALLOT_PORT_LOCKS) {
        arena_stake_out(shell, bytes);
    }
    return shell;
}

#endif
