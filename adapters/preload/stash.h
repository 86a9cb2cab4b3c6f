/// The large blocks that a thread has lately freed, for it to take again without going to an arena.
/// They stay in the map, marked free, and charged to the thread's local.
#ifndef ALLOT_PRELOAD_STASH_H
#define ALLOT_PRELOAD_STASH_H

#include "local/layout.h"

/// Whether `block` is the large block of `chunk`, and the program has it.
ALLOT_INLINE bool is_live_large_block(const local_chunk *chunk, const void *block)
{
    return chunk->slots == 0 && chunk->first == (uintptr_t)block &&
           chunk->large_mark == LOCAL_MARK_LIVE && local_is_sealed(chunk);
}

/// A block for the request, or NULL. It may then round `*bytes` up, by at most an eighth, so that
/// the new block will serve any like request. `alignment` is a power of two.
void *stash_take(allot_local *own, size_t *bytes, size_t alignment);

/// Frees the live large block of one of the thread's own chunks. False if it has done nothing.
bool stash_put(allot_local *own, local_chunk *chunk);

/// Gives all back to the arenas. Returns whether there was any.
bool stash_empty(allot_local *own);

#endif
