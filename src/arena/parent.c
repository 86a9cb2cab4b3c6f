#include "arena/guarded.h"

ALLOT_FUNCTION bool allot_arena_set_parent(allot_arena *arena, allot_allocator parent,
                                           size_t chunk_bytes)
{
    if (parent.operations == NULL || parent.self == (allot_instance *)arena ||
        chunk_bytes < ARENA_HEADER_BYTES + ALLOT_ALIGNMENT + ARENA_SPARE_BYTES ||
        chunk_bytes > ALLOT_ARENA_MAX_BYTES) {
        return false;
    }
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const bool is_orphan = arena->chunk_bytes == 0;
    if (is_orphan) {
        arena->chunk_bytes = (uint32_t)chunk_bytes;
        arena->parent_operations = widen((uintptr_t)parent.operations);
        arena->parent_self = widen((uintptr_t)parent.self);
    }
    allot_lock_leave(&arena->lock, key);
    return is_orphan;
}

ALLOT_FUNCTION allot_arena *allot_arena_create(allot_allocator parent, size_t chunk_bytes)
{
    // Guards do not raise the least size, but may need a larger first chunk.
    const size_t least = (size_t)ALLOT_ROUND_UP(ALLOT_ARENA_STATE_BYTES, ALLOT_ALIGNMENT) +
                         ALLOT_ALIGNMENT + ARENA_SPARE_BYTES;
    const size_t bytes = ALLOT_GUARDS && chunk_bytes < ALLOT_ARENA_BYTES(1, 0)
                             ? (size_t)ALLOT_ARENA_BYTES(1, 0)
                             : chunk_bytes;
    if (parent.operations == NULL || chunk_bytes < least || chunk_bytes > ALLOT_ARENA_MAX_BYTES) {
        return NULL;
    }
    allot_arena *const arena = allot_arena_init(
        ALLOT_GUARDS ? allot_realloc_at(parent, NULL, 0, ALLOT_ALIGNMENT, bytes, ALLOT_CALLER)
                     : allot_aligned_alloc(parent, ALLOT_ALIGNMENT, bytes),
        bytes);
    if (arena != NULL) {
        arena->flags = ARENA_LIVES_IN_PARENT;
        (void)allot_arena_set_parent(arena, parent, chunk_bytes); // Its conditions are met above.
    }
    return arena;
}
