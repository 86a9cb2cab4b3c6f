#include "local/engine.h"
#include "local/quick.h"

ALLOT_FUNCTION void *allot_local_aligned_realloc(allot_local *local, void *block, size_t alignment,
                                                 size_t bytes)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    if (block == NULL) {
        return allot_local_serve(local, alignment, bytes, LOCAL_FOR_BLOCK);
    }
    local_chunk *const chunk = allot_local_verify(local->group, local, block);
    if (chunk == NULL) {
        return NULL;
    }
    const size_t usable = local_usable_bytes(chunk);
    const bool fits = bytes <= usable && padding_to((uintptr_t)block, alignment) == 0;
    if (fits && local_can_keep(chunk, bytes)) {
        return block;
    }
    // A header's worth of alignment survives wherever the parent puts the chunk.
    if (chunk->slots == 0 && bytes > local->group->shape.largest_slot &&
        alignment <= LOCAL_LINE_BYTES) {
        void *const resized = allot_local_resize_large(local, chunk, bytes);
        if (resized != NULL) {
            return resized;
        }
    }
    void *const moved = fits ? allot_local_attempt(local, alignment, bytes, LOCAL_FOR_BLOCK)
                             : allot_local_serve(local, alignment, bytes, LOCAL_FOR_BLOCK);
    if (moved == NULL) {
        return fits ? block : NULL;
    }
    ALLOT_MEMCPY(moved, block, usable < bytes ? usable : bytes);
    allot_local_dispose(local->group, local, block);
    return moved;
}

ALLOT_FUNCTION void *allot_local_realloc(allot_local *local, void *block, size_t bytes)
{
    return allot_local_aligned_realloc(local, block, ALLOT_ALIGNMENT, bytes);
}
