/// Allocation, as the arena's files share it.
#ifndef ALLOT_ARENA_TAKE_H
#define ALLOT_ARENA_TAKE_H

#include "arena/shells.h"

typedef struct arena_request {
    size_t alignment;
    size_t bytes;
    size_t headroom; ///< Extra bytes to ask for if the block needs an outsize chunk.
} arena_request;

/// The bytes that a block takes: an empty one still needs an address of its own.
ALLOT_INLINE size_t arena_extent(size_t bytes)
{
    return bytes == 0 ? 1U : bytes;
}

/// A block from the newest chunk, or NULL. With guards, a shell.
ALLOT_STEP void *arena_take(allot_arena *arena, size_t alignment, size_t bytes)
{
    if (ALLOT_GUARDS) {
        return pointer_to(arena_take_shell(arena, alignment, bytes).start);
    }
    const uint32_t room = arena->room;
    const uintptr_t next = narrow(arena->end) - room;
    const uintptr_t padding = padding_to(next, alignment);
    if (padding >= room || bytes > room - padding) {
        return NULL;
    }
    arena->room = room - (uint32_t)(padding + arena_extent(bytes));
    return pointer_to(next + padding);
}

/// Whether `block` is the last, with no mark after its start that a rewind could cut it at.
ALLOT_INLINE bool arena_is_open_ended(const allot_arena *arena, const void *block, size_t bytes)
{
    const uintptr_t next = narrow(arena->end) - arena->room;
    return next - (uintptr_t)block == bytes && bytes <= arena_used(arena) - arena->marked;
}

// Each of these is called with the lock held, and releases it.

/// Serves any request, or reports why not.
void *allot_arena_serve(allot_arena *arena, const arena_request *request, allot_lock_key key);

/// Serves a request from a new chunk, or reports why not.
void *allot_arena_serve_from_parent(allot_arena *arena, const arena_request *request,
                                    allot_lock_key key);

/// Reports FROZEN or a lack of memory, and returns NULL. Guards report for themselves.
void *allot_arena_refuse_request(allot_arena *arena, const arena_request *request,
                                 allot_lock_key key);

/// The same, with guards too.
void *allot_arena_report_request(allot_arena *arena, const arena_request *request,
                                 allot_lock_key key);

void allot_arena_refuse(allot_arena *arena, allot_fault fault, const void *pointer,
                        allot_lock_key key);

#endif
