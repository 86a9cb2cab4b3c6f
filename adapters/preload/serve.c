// What is left when a quick path has failed.
#include "adapters/preload/quick.h"

#include "adapters/preload/stash.h"

/// Apart, so that a block from the stash costs no saving of registers.
__attribute__((noinline)) static void *serve_anew(size_t bytes, size_t alignment,
                                                  local_purpose purpose)
{
    allot_local *const local = threads_begin_call();
    if (ALLOT_UNLIKELY(local == NULL)) {
        return NULL;
    }
    void *block = allot_local_serve(local, alignment, bytes, purpose);
    if (ALLOT_UNLIKELY(block == NULL) && stash_empty(local)) {
        block = allot_local_serve(local, alignment, bytes, purpose);
    }
    threads_end_call(local);
    return block;
}

void *preload_serve(size_t bytes, size_t alignment, local_purpose purpose)
{
    // For a large block of zeros, an arena may have pages that need no zeroing.
    const bool may_be_stashed = purpose == LOCAL_FOR_BLOCK &&
                                !local_is_for_a_slot(&threads_tables.group.shape, alignment, bytes);
    void *const block = may_be_stashed ? stash_take(threads_current, &bytes, alignment) : NULL;
    return block != NULL ? block : serve_anew(bytes, alignment, purpose);
}

__attribute__((noinline)) void preload_free_by_map(void *block)
{
    local_chunk *const chunk = map_find_quickly(block);
    allot_local *const local = threads_current;
    if (chunk != NULL && local_free_quickly(local, chunk, block)) {
        return;
    }
    if (chunk != NULL && is_live_large_block(chunk, block) && local_owner_of(chunk) == local &&
        !system_is_real_time && stash_put(local, chunk)) {
        threads_trim_if_shrinking();
    } else {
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
    if (ALLOT_UNLIKELY(moved == NULL) && (stash_empty(local) || ample != bytes)) {
        moved = allot_local_realloc(local, block, bytes);
    }
    threads_end_call(local);
    return moved;
}
