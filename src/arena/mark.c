#include "arena/mark.h"

#include "arena/guarded.h"

ALLOT_FUNCTION allot_mark allot_arena_mark(allot_arena *arena)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    arena_chunk *const chunk = &arena->chunk;
    const uint32_t used = arena_used(arena);
    if (chunk->marks == 0 || arena->marked != used) {
        arena->last_serial.high += ++arena->last_serial.low == 0 ? 1U : 0U;
        allot_word *const spare = arena_slot(chunk, chunk->marks++);
        spare[0] = arena->last_serial.low;
        spare[1] = arena->last_serial.high;
        arena->marked = used;
        arena_move_to(arena, used);
    }
    const allot_mark mark = {
        .serial = arena_serial_in(chunk, chunk->marks - 1U),
        .arena = arena,
        .chunk = chunk->total_bytes,
        .slot = chunk->marks - 1U,
        .used = used,
    };
    allot_lock_leave(&arena->lock, key);
    return mark;
}

ALLOT_FUNCTION void allot_arena_rewind_to(allot_arena *arena, const allot_mark *mark)
{
    if (ALLOT_GUARDS && !allot_arena_sweep(arena, mark, ALLOT_CALLER)) {
        return;
    }
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const bool is_near = !arena_is_frozen(arena) &&
                         arena_mark_is_valid(arena, &arena->chunk, arena_used(arena), mark);
    if (ALLOT_LIKELY(is_near)) {
        arena_return_to(arena, mark->used, mark->slot + 1U);
    }
    allot_lock_leave(&arena->lock, key);
    if (ALLOT_UNLIKELY(!is_near)) {
        (void)allot_arena_unwind(arena, mark);
    }
}
