/// The calls that malloc.c and operators.c export, with their quick paths inline.
#ifndef ALLOT_PRELOAD_QUICK_H
#define ALLOT_PRELOAD_QUICK_H

#include "adapters/preload/threads.h"
#include "local/quick.h"

#define EXPORTED __attribute__((visibility("default")))

/// NULL with errno set, on failure. `alignment` is a power of two.
void *preload_serve(size_t bytes, size_t alignment, local_purpose purpose);
void preload_free_by_map(void *block);
void *preload_realloc(void *block, size_t bytes);

/// The thread's bin for `bytes`, if it has a slot cached. Otherwise NULL.
ALLOT_INLINE local_bin *preload_ready_bin(size_t bytes)
{
    if (ALLOT_UNLIKELY(bytes > LARGEST_SLOT)) {
        return NULL;
    }
    local_bin *const bin = local_bin_at(threads_current, threads_tables.routes[local_steps(bytes)]);
    return ALLOT_LIKELY(local_has_cached(bin)) ? bin : NULL;
}

ALLOT_INLINE void *preload_alloc(size_t bytes)
{
    local_bin *const bin = preload_ready_bin(bytes);
    return ALLOT_LIKELY(bin != NULL) ? local_pop(bin)
                                     : preload_serve(bytes, ALLOT_ALIGNMENT, LOCAL_FOR_BLOCK);
}

/// `alignment` is a power of two.
ALLOT_INLINE void *preload_alloc_aligned(size_t alignment, size_t bytes)
{
    // Up to a stretch, the slots for a multiple of any alignment are so aligned.
    const size_t last_byte = (bytes - 1U) | (alignment - 1U);
    local_bin *const bin = last_byte < MAP_STRETCH_BYTES ? preload_ready_bin(last_byte + 1U) : NULL;
    return ALLOT_LIKELY(bin != NULL) ? local_pop(bin)
                                     : preload_serve(bytes, alignment, LOCAL_FOR_BLOCK);
}

/// As local_free_quickly, if the label of `block` is its chunk's.
ALLOT_INLINE bool preload_free_by_label(void *block)
{
    uint32_t offset = 0;
    const label *const near = label_near(block, &offset);
    if (ALLOT_UNLIKELY(near == NULL)) {
        return false;
    }
    const uint32_t number = slab_slot_number(near->inverse, offset);
    allot_local *const local = threads_current;
    local_bin *const bin = local_bin_at(local, near->bin_offset);
    local_mark *const mark = pointer_to((uintptr_t)near->marks + number);
    if (ALLOT_LIKELY(shared_peek(&near->owner) == (uintptr_t)local)) {
        return ALLOT_LIKELY(number < near->slots && *mark == LOCAL_MARK_LIVE) &&
               local_try_cache(bin, block, mark);
    }
    // The owner may have the line. Reading it first would take two transfers in place of one.
    prefetch_for_writing(mark);
    return ALLOT_LIKELY(number < near->slots && *mark == LOCAL_MARK_LIVE) &&
           local_try_outbox(bin, number, mark);
}

ALLOT_INLINE void preload_free(void *block)
{
    if (ALLOT_UNLIKELY(!preload_free_by_label(block)) && block != NULL) {
        preload_free_by_map(block);
    }
}

#endif
