// Giving chunks back.
#include "arena/descent.h"
#include "arena/guarded.h"
#include "arena/mark.h"

#if ALLOT_GUARDS
/// A trial stops once it knows that there is no fault.
ALLOT_APART bool arena_try_unwind(allot_arena *arena, const allot_mark *mark, bool is_trial)
#else
ALLOT_FUNCTION bool allot_arena_unwind(allot_arena *arena, const allot_mark *mark)
#endif
{
    const uint32_t wanted = mark == NULL ? 0U : mark->chunk;
    arena_descent descent = arena_begin_descent(arena);
    const arena_chunk *const kept = &descent.at.chunk;
    while (kept->total_bytes > wanted && !arena_is_first(arena, kept)) {
        if (!arena_descend(arena, &descent)) {
            return false;
        }
    }
    if (arena_is_frozen(arena)) {
        allot_arena_refuse(arena, ALLOT_FAULT_FROZEN, NULL, descent.key);
        return false;
    }
    if (mark != NULL && !arena_mark_is_valid(arena, kept, descent.at.used, mark)) {
        allot_arena_refuse(arena, ALLOT_FAULT_STALE_MARK, NULL, descent.key);
        return false;
    }
#if ALLOT_GUARDS
    if (is_trial) {
        allot_lock_leave(&arena->lock, descent.key);
        return true;
    }
#endif
    arena_chunk dropped = arena->chunk;
    const allot_allocator parent = arena_parent(arena);
    arena->releases += dropped.total_bytes != kept->total_bytes ? 1U : 0U;
    arena->chunk = *kept;
    arena_return_to(arena, mark == NULL ? 0U : mark->used, mark == NULL ? 0U : mark->slot + 1U);
    allot_lock_leave(&arena->lock, descent.key);

    while (dropped.total_bytes != kept->total_bytes) {
        arena_header *const header = arena_header_of(&dropped);
        if (ALLOT_SANITIZES) {
            // The parent may know nothing of sanitizers, so it gets its memory as it gave it.
            allot_disown_memory(header, dropped.total_bytes - header->previous.chunk.total_bytes);
        }
        dropped = header->previous.chunk;
        parent.operations->free(parent.self, header);
    }
    return true;
}

#if ALLOT_GUARDS

ALLOT_FUNCTION bool allot_arena_may_unwind(allot_arena *arena, const allot_mark *mark)
{
    return arena_try_unwind(arena, mark, true);
}

ALLOT_FUNCTION bool allot_arena_unwind(allot_arena *arena, const allot_mark *mark)
{
    return arena_try_unwind(arena, mark, false);
}

#endif

/// False, with nothing changed, if the arena has chunks to give back or is frozen.
ALLOT_INLINE bool arena_reset_sole_chunk(allot_arena *arena)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const bool is_simple = !arena_is_frozen(arena) && arena_is_first(arena, &arena->chunk);
    if (ALLOT_LIKELY(is_simple)) {
        arena_return_to(arena, 0, 0);
    }
    allot_lock_leave(&arena->lock, key);
    return is_simple;
}

ALLOT_FUNCTION void allot_arena_reset(allot_arena *arena)
{
    if (ALLOT_GUARDS && !allot_arena_sweep(arena, NULL, ALLOT_CALLER)) {
        return;
    }
    if (ALLOT_FOR_SIZE || !arena_reset_sole_chunk(arena)) {
        (void)allot_arena_unwind(arena, NULL);
    }
}

ALLOT_FUNCTION void allot_arena_release(allot_arena *arena)
{
    if (arena == NULL) {
        return;
    }
    const uint32_t flags = arena->flags;
    arena->flags &= ~(uint32_t)ARENA_IS_FROZEN;
    if ((ALLOT_GUARDS && !allot_arena_sweep(arena, NULL, ALLOT_CALLER)) ||
        !allot_arena_unwind(arena, NULL)) {
        arena->flags = flags;
        return;
    }
    // A late call is then refused, for as long as nothing else uses the memory.
    allot_arena_freeze(arena);
    arena->stamp.magic = 0;
    if ((flags & ARENA_LIVES_IN_PARENT) != 0) {
        const allot_allocator parent = arena_parent(arena);
        void *const memory = pointer_to((uintptr_t)arena - ALLOT_GUARD_STATE_BYTES);
        if (ALLOT_SANITIZES) {
            allot_disown_memory(memory, arena->chunk.total_bytes);
        }
        parent.operations->free(parent.self, memory);
    }
}
