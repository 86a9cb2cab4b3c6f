// Taking a further chunk from the parent.
#include "arena/guarded.h"
#include "arena/take.h"

/// The size of a chunk in which the request is sure to fit, or 0 if none may be so large.
ALLOT_STEP uint32_t arena_chunk_bytes_for(const allot_arena *arena, const arena_request *request,
                                          size_t headroom)
{
    if (request->bytes > ALLOT_ARENA_MAX_BYTES || request->alignment > ALLOT_ARENA_MAX_BYTES) {
        return 0;
    }
    const uint32_t block = (uint32_t)arena_extent(request->bytes) +
                           (ALLOT_GUARDS ? 2U * (ARENA_STEP_BYTES - ALLOT_ALIGNMENT) : 0U);
    const uint32_t need = ARENA_HEADER_BYTES + arena_align_down((uint32_t)request->alignment - 1U) +
                          arena_align_down(block + ALLOT_ALIGNMENT - 1U) + ARENA_SPARE_BYTES;
    if (need <= arena->chunk_bytes) {
        return arena->chunk_bytes;
    }
    if (need > ALLOT_ARENA_MAX_BYTES) {
        return 0;
    }
    const size_t roomy = need + headroom;
    return (uint32_t)(roomy < ALLOT_ARENA_MAX_BYTES ? roomy : ALLOT_ARENA_MAX_BYTES);
}

ALLOT_INLINE bool arena_may_add(const allot_arena *arena, uint32_t bytes)
{
    return !arena_is_frozen(arena) && bytes <= UINT32_MAX - arena->chunk.total_bytes;
}

ALLOT_INLINE void arena_push_chunk(allot_arena *arena, arena_header *header, uint32_t bytes)
{
    const arena_place here = arena_here(arena);
    header->previous = here;
    header->seal = arena_seal_for(header);
    arena_note_lowest(arena);
    arena->chunk = (arena_chunk){
        .start = widen((uintptr_t)header + ARENA_HEADER_BYTES),
        .capacity = arena_align_down(bytes - ARENA_HEADER_BYTES),
        .marks = 0,
        .used_before = here.chunk.used_before + here.used,
        .total_bytes = here.chunk.total_bytes + bytes,
    };
    arena->marked = 0;
    arena_move_to(arena, 0);
}

ALLOT_COLD void *allot_arena_serve_from_parent(allot_arena *arena, const arena_request *request,
                                               allot_lock_key key)
{
    const uint32_t least_bytes = arena_chunk_bytes_for(arena, request, 0);
    uint32_t bytes = arena_chunk_bytes_for(arena, request, request->headroom);
    if (bytes == 0 || !arena_may_add(arena, bytes)) {
        return allot_arena_refuse_request(arena, request, key);
    }
    const allot_allocator parent = arena_parent(arena);
    allot_lock_leave(&arena->lock, key);
    arena_header *header = allot_aligned_alloc(parent, ALLOT_ALIGNMENT, bytes);
    if (header == NULL && bytes != least_bytes) {
        bytes = least_bytes;
        header = allot_aligned_alloc(parent, ALLOT_ALIGNMENT, bytes);
    }

    if (ALLOT_SANITIZES && header != NULL) {
        guard_add_memory(guard_state_before(arena), header, bytes);
    }

    // Another thread may have frozen or extended the arena meanwhile.
    key = allot_lock_enter(&arena->lock);
    if (header == NULL || !arena_may_add(arena, bytes)) {
        (void)allot_arena_refuse_request(arena, request, key);
        if (header != NULL) {
            parent.operations->free(parent.self, header);
        }
        return NULL;
    }
    arena_push_chunk(arena, header, bytes);
    void *const block = arena_take(arena, request->alignment, request->bytes);
    allot_lock_leave(&arena->lock, key);
    return block;
}
