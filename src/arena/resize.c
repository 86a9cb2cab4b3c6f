#include "arena/descent.h"

#if !ALLOT_GUARDS

ALLOT_FUNCTION bool allot_arena_verify_block(allot_arena *arena, const void *block, size_t bytes)
{
    arena_descent descent = arena_begin_descent(arena);
    while (!arena_holds(&descent.at.chunk, descent.at.used, block, bytes)) {
        if (arena_is_first(arena, &descent.at.chunk)) {
            allot_arena_refuse(arena, ALLOT_FAULT_FOREIGN_POINTER, block, descent.key);
            return false;
        }
        if (!arena_descend(arena, &descent)) {
            return false;
        }
    }
    allot_lock_leave(&arena->lock, descent.key);
    return true;
}

typedef enum arena_resizing {
    ARENA_RESIZED,
    ARENA_MUST_MOVE,
    ARENA_REFUSED,
} arena_resizing;

/// `old_bytes` and `bytes` are at least one.
ALLOT_STEP arena_resizing arena_resize_in_place(allot_arena *arena, const void *block,
                                                size_t old_bytes, size_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const bool is_frozen = arena_is_frozen(arena);
    if (!is_frozen && arena_is_open_ended(arena, block, old_bytes) &&
        bytes <= old_bytes + arena->room) {
        arena_note_lowest(arena);
        arena->room += (uint32_t)(old_bytes - bytes);
        allot_lock_leave(&arena->lock, key);
        return ARENA_RESIZED;
    }
    allot_lock_leave(&arena->lock, key);
    if (ALLOT_CHECKS && !allot_arena_verify_block(arena, block, old_bytes)) {
        return ARENA_REFUSED;
    }
    if (bytes <= old_bytes) {
        return ARENA_RESIZED;
    }
    if (is_frozen) {
        allot_on_fault(ALLOT_FAULT_FROZEN, arena, block);
        return ARENA_REFUSED;
    }
    return ARENA_MUST_MOVE;
}

ALLOT_FUNCTION bool allot_arena_resize(allot_arena *arena, void *block, size_t old_bytes,
                                       size_t bytes)
{
    return block != NULL && arena_resize_in_place(arena, block, arena_extent(old_bytes),
                                                  arena_extent(bytes)) == ARENA_RESIZED;
}

ALLOT_APART void *arena_move_block(allot_arena *arena, const void *block, size_t old_bytes,
                                   size_t alignment, size_t bytes)
{
    // Without headroom, a block that has outgrown a chunk would take a new one at every step.
    const size_t kept = old_bytes < bytes ? old_bytes : bytes;
    const arena_request request = {.alignment = alignment, .bytes = bytes, .headroom = kept / 2U};
    void *const moved = allot_arena_serve(arena, &request, allot_lock_enter(&arena->lock));
    return moved == NULL ? NULL : ALLOT_MEMCPY(moved, block, kept);
}

ALLOT_FUNCTION void *allot_arena_aligned_realloc(allot_arena *arena, void *block, size_t old_bytes,
                                                 size_t alignment, size_t bytes)
{
    if (block == NULL || !is_power_of_two(alignment)) {
        return allot_arena_aligned_alloc(arena, alignment, bytes);
    }
    // A misaligned block has to move, and is only checked here.
    const bool may_stay = padding_to((uintptr_t)block, alignment) == 0;
    const arena_resizing outcome = arena_resize_in_place(
        arena, block, arena_extent(old_bytes), arena_extent(may_stay ? bytes : old_bytes));
    if (outcome == ARENA_RESIZED && may_stay) {
        return block;
    }
    return outcome == ARENA_REFUSED ? NULL
                                    : arena_move_block(arena, block, old_bytes, alignment, bytes);
}

ALLOT_FUNCTION void *allot_arena_realloc(allot_arena *arena, void *block, size_t old_bytes,
                                         size_t bytes)
{
    return allot_arena_aligned_realloc(arena, block, old_bytes, ALLOT_ALIGNMENT, bytes);
}

#endif
