#include "arena/take.h"

ALLOT_FUNCTION void *allot_arena_serve(allot_arena *arena, const arena_request *request,
                                       allot_lock_key key)
{
    void *const block = arena_take(arena, request->alignment, request->bytes);
    if (block != NULL) {
        allot_lock_leave(&arena->lock, key);
        return block;
    }
    if (arena->chunk_bytes == 0 || arena_is_frozen(arena)) {
        return allot_arena_refuse_request(arena, request, key);
    }
    return allot_arena_serve_from_parent(arena, request, key);
}

#if !ALLOT_GUARDS

/// Apart, so that the short paths need no stack frame.
ALLOT_APART void *arena_alloc_slowly(allot_arena *arena, size_t bytes, size_t alignment,
                                     allot_lock_key key)
{
    return allot_arena_serve(arena, &(arena_request){.alignment = alignment, .bytes = bytes}, key);
}

ALLOT_FUNCTION void *allot_arena_alloc(allot_arena *arena, size_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const uint32_t room = arena_align_down(arena->room);
    uint32_t left = 0;
    if (ALLOT_UNLIKELY(widen(bytes).high != 0 ||
                       subtraction_wraps(room, (uint32_t)arena_extent(bytes), &left))) {
        return arena_alloc_slowly(arena, bytes, ALLOT_ALIGNMENT, key);
    }
    arena->room = left;
    void *const block = pointer_to(narrow(arena->end) - room);
    allot_lock_leave(&arena->lock, key);
    return block;
}

ALLOT_FUNCTION void *allot_arena_aligned_alloc(allot_arena *arena, size_t alignment, size_t bytes)
{
    if (ALLOT_UNLIKELY(!is_power_of_two(alignment))) {
        return NULL;
    }
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    void *const block = arena_take(arena, alignment, bytes);
    if (ALLOT_UNLIKELY(block == NULL)) {
        return arena_alloc_slowly(arena, bytes, alignment, key);
    }
    allot_lock_leave(&arena->lock, key);
    return block;
}

#endif
