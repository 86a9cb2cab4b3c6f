// The walk and the check.
#include "allocator/check.h"
#include "arena/descent.h"
#include "arena/guarded.h"

/// A descent, as it is kept between one chunk and the next.
typedef struct arena_pass {
    arena_place at;
    uint32_t releases;
    uint32_t last_shown;  ///< That chunk's total_bytes. 0 before the first.
    uint32_t was_stopped; ///< By the visitor.
} arena_pass;

CHECK_PLACE(arena_pass)

ALLOT_INLINE bool arena_state_is_sound(const allot_arena *arena)
{
    const arena_chunk *const chunk = &arena->chunk;
    const uint32_t used = arena_used(arena);
    return used < chunk->capacity && chunk->capacity < chunk->total_bytes &&
           chunk->marks <= (chunk->capacity - used) / ALLOT_ARENA_MARK_BYTES &&
           arena->marked <= used &&
           narrow(arena->end) - arena->room == narrow(chunk->start) + used &&
           arena->room == (arena_is_frozen(arena) ? 0U : arena_free_bytes(arena));
}

/// Shows `visit` a stretch of a chunk, unless it is empty. Returns false if it asks to stop.
ALLOT_STEP bool arena_show(allot_check_cursor *cursor, uintptr_t address, uint32_t bytes, bool used,
                           allot_visitor *visit, void *context)
{
    const allot_block block = {
        .address = pointer_to(address), .usable_bytes = bytes, .total_bytes = bytes, .used = used};
    const bool goes_on =
        bytes == 0 || check_show(cursor, &block, visit, context) == ALLOT_CHECK_MORE;
    arena_pass_in(cursor)->was_stopped = !goes_on;
    return goes_on;
}

/// Moves the pass on to the next chunk. Returns the damage that it meets, or NULL.
ALLOT_INLINE const void *arena_move_pass(allot_arena *arena, arena_pass *pass)
{
    arena_descent descent = {.at = pass->at, .releases = pass->releases};
    const void *damage = NULL;
    if (pass->last_shown == 0) {
        descent = arena_begin_descent(arena);
    } else if (!arena_resume_descent(arena, &descent)) {
        damage = arena_header_of(&descent.at.chunk);
    }
    damage = arena_state_is_sound(arena) ? damage : arena;
    allot_lock_leave(&arena->lock, descent.key);
    pass->at = descent.at;
    pass->releases = descent.releases;
    return damage;
}

ALLOT_FUNCTION allot_check_status GUARD_RENAMES(allot_arena_check_unit, allot_arena_check_chunk)(
    allot_arena *arena, allot_check_cursor *cursor, allot_visitor *visit, void *context)
{
    arena_pass *const pass = arena_pass_in(cursor);
    const void *const damage =
        stamp_is_sound(&arena->stamp, arena, ARENA_MAGIC, ARENA_FORMAT_VERSION)
            ? arena_move_pass(arena, pass)
            : arena;
    if (damage != NULL) {
        return check_found(cursor, damage, NULL);
    }
    const arena_chunk *const chunk = &pass->at.chunk;
    const uint32_t used = pass->at.used;
    if (pass->last_shown == 0 && !arena_show(cursor, narrow(chunk->start) + used,
                                             arena_room_in(chunk, used), false, visit, context)) {
        return ALLOT_CHECK_DAMAGED;
    }
    // A descent that starts over passes the chunks that it has shown.
    if (pass->last_shown == 0 || chunk->total_bytes < pass->last_shown) {
        pass->last_shown = chunk->total_bytes;
        if (!arena_show(cursor, narrow(chunk->start), used, true, visit, context)) {
            return ALLOT_CHECK_DAMAGED;
        }
    }
    return arena_is_first(arena, chunk) ? ALLOT_CHECK_SOUND : ALLOT_CHECK_MORE;
}

ALLOT_FUNCTION bool allot_arena_walk(allot_arena *arena, allot_visitor *visit, void *context)
{
    allot_check_cursor cursor = {0};
    allot_check_status status = ALLOT_CHECK_MORE;
    while (status == ALLOT_CHECK_MORE) {
        status = GUARD_RENAMES(allot_arena_check_unit, allot_arena_check_chunk)(arena, &cursor,
                                                                                visit, context);
    }
    return status == ALLOT_CHECK_SOUND || arena_pass_in(&cursor)->was_stopped != 0;
}

ALLOT_FUNCTION bool allot_arena_check(allot_arena *arena)
{
    if (ALLOT_GUARDS) {
        RETURN_WHOLE_PASS(allot_arena_check_unit(arena, &cursor, NULL, NULL));
    }
    return allot_arena_walk(arena, NULL, NULL);
}
