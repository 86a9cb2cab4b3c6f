#include "arena/guarded.h"

ALLOT_FUNCTION allot_arena *allot_arena_init(void *memory, size_t bytes)
{
    const uintptr_t address = (uintptr_t)memory;
    if (memory == NULL || bytes > ALLOT_ARENA_MAX_BYTES || bytes > UINTPTR_MAX - address ||
        bytes < ALLOT_ARENA_STATE_BYTES + sizeof(uint32_t)) {
        return NULL;
    }
    allot_arena *const arena =
        pointer_to(address + padding_to(address, sizeof(uint32_t)) + ALLOT_GUARD_STATE_BYTES);
    const uintptr_t start = arena_first_start(arena);
    if (bytes < start - address + ALLOT_ALIGNMENT + ARENA_SPARE_BYTES) {
        return NULL;
    }
    if (ALLOT_GUARDS) {
        allot_guard_open(guard_state_before(arena), memory, bytes);
    }
    *arena = (allot_arena){
        .stamp = stamp_for(arena, ARENA_MAGIC, ARENA_FORMAT_VERSION),
        .chunk = {.start = widen(start),
                  .capacity = arena_align_down((uint32_t)(address + bytes - start)),
                  .total_bytes = (uint32_t)bytes},
        .lowest_free = UINT32_MAX,
    };
    arena_move_to(arena, 0);
    return arena;
}

ALLOT_FUNCTION void allot_arena_freeze(allot_arena *arena)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    arena->flags |= ARENA_IS_FROZEN;
    arena_move_to(arena, arena_used(arena));
    allot_lock_leave(&arena->lock, key);
}
