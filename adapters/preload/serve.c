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

void *preload_realloc(void *block, size_t bytes)
{
    allot_local *const local = threads_begin_call();
    if (ALLOT_UNLIKELY(local == NULL)) {
        return NULL;
    }
    void *const moved = allot_local_realloc(local, block, bytes);
    threads_end_call(local);
    return moved;
}
