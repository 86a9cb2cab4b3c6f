// What is left when a quick path has failed.
#include "adapters/preload/quick.h"

void *preload_serve(size_t bytes, size_t alignment, local_purpose purpose)
{
    allot_local *const local = threads_begin_call();
    if (ALLOT_UNLIKELY(local == NULL)) {
        return NULL;
    }
    void *const block = allot_local_serve(local, alignment, bytes, purpose);
    threads_end_call(local);
    return block;
}

__attribute__((noinline)) void preload_free_by_map(void *block)
{
    const local_chunk *const chunk = map_find_quickly(block);
    if (chunk == NULL || !local_free_quickly(threads_current, chunk, block)) {
        threads_dispose(block);
    }
}

/// A large block that grows a little is likely to grow again. It gets as much room as it may keep,
/// which takes no memory until it is written.
static size_t with_room_to_grow(const void *block, size_t bytes)
{
    const local_chunk *const chunk = !system_is_real_time && bytes > LARGEST_SLOT
                                         ? allot_local_verify(&threads_tables.group, NULL, block)
                                         : NULL;
    const size_t usable = chunk != NULL ? local_usable_bytes(chunk) : 0U;
    const size_t ample = usable + usable / 8U;
    return usable < bytes && bytes < ample ? ample : bytes;
}

void *preload_realloc(void *block, size_t bytes)
{
    allot_local *const local = threads_begin_call();
    if (ALLOT_UNLIKELY(local == NULL)) {
        return NULL;
    }
    const size_t ample = with_room_to_grow(block, bytes);
    void *moved = allot_local_realloc(local, block, ample);
    if (ALLOT_UNLIKELY(moved == NULL) && ample != bytes) {
        moved = allot_local_realloc(local, block, bytes);
    }
    threads_end_call(local);
    return moved;
}
