#include "heap/attempt.h"
#include "heap/guarded.h"
#include "heap/refuse.h"
#include "heap/regions.h"
#include "heap/release.h"
#include "heap/take.h"

/// False if `block` is no used block between sound neighbours.
ALLOT_STEP bool survey(allot_heap *heap, const void *block, neighbourhood *around)
{
    const heap_ref start = start_of(heap, block);
    heap_span span = first_span(heap);
    if (!can_hold_block(heap, span, start)) {
        span = span_around(heap, start);
        if (ALLOT_UNLIKELY(!can_hold_block(heap, span, start))) {
            return false;
        }
    }
    return ALLOT_LIKELY(survey_or_release(heap, span, start, around));
}

ALLOT_INLINE void unfile_block(allot_heap *heap, heap_ref start, heap_ref end)
{
    if (!is_sliver(end - start)) {
        unlist_block(heap, end);
    }
}

/// Makes the block `bytes` long from `start`, and leaves the rest free as far as `around.to`.
/// `start` is `around.start` or else `around.from`, whose hole is off its list.
ALLOT_STEP void reshape(allot_heap *heap, neighbourhood around, heap_ref start, uint32_t bytes)
{
    gauge_give(&state_of(heap)->gauge, around.end - around.start);
    gauge_take(&state_of(heap)->gauge, bytes);
    if (around.to == around.end) {
        retag(heap, around.end, TAG_USED, TAG_USED_AFTER_FREE);
    } else {
        unfile_block(heap, around.end, around.to);
    }
    mark_used(heap, start, bytes, start == around.from ? TAG_USED : TAG_USED_AFTER_FREE);
    file_rest(heap, start + bytes, around.to);
}

ALLOT_INLINE bool is_aligned_at(const allot_heap *heap, heap_ref start, size_t alignment)
{
    return padding_to((uintptr_t)payload_at(heap, start), alignment) == 0;
}

/// Whether to slide into the free block before. One that could serve by itself is left to the
/// search, unless that would find nothing: the search may do better, and a slide keeps the whole
/// hole from other callers while it copies.
ALLOT_INLINE bool is_worth_sliding(const allot_heap *heap, neighbourhood around, size_t alignment,
                                   uint32_t need)
{
    const uint32_t hole = around.start - around.from;
    const size_t slack = slack_for(alignment);
    size_class class;
    return is_aligned_at(heap, around.from, alignment) &&
           (hole < need || hole - need < slack ||
            !find_class(heap, need + (uint32_t)slack, &class));
}

/// Frees the end of a block that has slid, now that its contents have left that.
ALLOT_INLINE void trim_block(allot_heap *heap, void *block, uint32_t need)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    neighbourhood around;
    if (!survey(heap, block, &around)) {
        allot_heap_refuse_block(heap, block, key);
        return;
    }
    reshape(heap, around, around.start, need);
    allot_lock_leave(&state_of(heap)->lock, key);
}

/// Moves the block down into the free one before it, and releases the lock. The block covers its
/// old contents for as long as they are being copied.
ALLOT_APART void *slide(allot_heap *heap, const neighbourhood *was, uint32_t need,
                        allot_lock_key key)
{
    const neighbourhood around = *was;
    const uint32_t covering = around.end - around.from;
    unfile_block(heap, around.from, around.start);
    erase_header(heap, around.start);
    reshape(heap, around, around.from, need > covering ? need : covering);
    allot_lock_leave(&state_of(heap)->lock, key);

    void *const block = payload_at(heap, around.from);
    const uint32_t old_bytes = around.end - around.start;
    const uint32_t kept_bytes = (old_bytes < need ? old_bytes : need) - HEADER_BYTES;
    sanitizer_reveal(block, around.start - around.from + kept_bytes);
    ALLOT_MEMMOVE(block, payload_at(heap, around.start), kept_bytes);
    if (need < covering) {
        trim_block(heap, block, need);
    }
    return block;
}

/// Resizes `block` where it is or, failing that, slides it down into the free block before.
ALLOT_STEP resize_result resize_block(allot_heap *heap, void *block, size_t alignment, size_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    neighbourhood around;
    if (!survey(heap, block, &around)) {
        allot_heap_refuse_block(heap, block, key);
        return (resize_result){.is_fault = true};
    }
    if (bytes <= around.to - around.from - HEADER_BYTES) {
        const uint32_t need = block_bytes_for(bytes);
        if (need <= around.to - around.start && is_aligned_at(heap, around.start, alignment)) {
            if (need != around.end - around.start) {
                reshape(heap, around, around.start, need);
            }
            allot_lock_leave(&state_of(heap)->lock, key);
            return (resize_result){.block = block};
        }
        if (is_worth_sliding(heap, around, alignment, need)) {
            const neighbourhood spilled = around; // So that the other paths keep it in registers.
            return (resize_result){.block = slide(heap, &spilled, need, key)};
        }
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    const size_t old_bytes = around.end - around.start - HEADER_BYTES;
    return (resize_result){.kept_bytes = old_bytes < bytes ? old_bytes : bytes};
}

#if ALLOT_GUARDS
ALLOT_FUNCTION resize_result allot_heap_resize_shell(allot_heap *heap, void *shell, size_t bytes)
{
    return resize_block(heap, shell, 1, bytes);
}
#endif

ALLOT_FUNCTION resize_result allot_heap_try_resize(allot_heap *heap, void *block, size_t alignment,
                                                   size_t bytes)
{
    if (ALLOT_GUARDS) {
        return allot_heap_guarded_try_resize(heap, block, alignment, bytes, ALLOT_CALLER);
    }
    return resize_block(heap, block, alignment, bytes);
}

/// Inlined in both its callers, so that plain realloc does not link aligned allocation.
ALLOT_INLINE void *reallocate(allot_heap *heap, void *block, size_t alignment, size_t bytes)
{
    resize_result resized = {.block = NULL};
    if (block != NULL) {
        resized = alignment <= GRANULE_BYTES ? resize_block(heap, block, 1, bytes)
                                             : allot_heap_try_resize(heap, block, alignment, bytes);
        if (resized.block != NULL || resized.is_fault) {
            return resized.block;
        }
    }
    void *const moved = alignment <= GRANULE_BYTES
                            ? allot_heap_alloc(heap, bytes)
                            : allot_heap_aligned_alloc(heap, alignment, bytes);
    if (moved != NULL && block != NULL) {
        ALLOT_MEMCPY(moved, block, resized.kept_bytes);
        allot_heap_free(heap, block);
    }
    return moved;
}

ALLOT_FUNCTION void *allot_heap_realloc(allot_heap *heap, void *block, size_t bytes)
{
    if (ALLOT_GUARDS) {
        return allot_heap_guarded_request(heap, block, ALLOT_ALIGNMENT, bytes, ALLOT_CALLER);
    }
    return reallocate(heap, block, ALLOT_ALIGNMENT, bytes);
}

ALLOT_FUNCTION void *allot_heap_aligned_realloc(allot_heap *heap, void *block, size_t alignment,
                                                size_t bytes)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    if (ALLOT_GUARDS) {
        return allot_heap_guarded_request(heap, block, alignment, bytes, ALLOT_CALLER);
    }
    return alignment <= GRANULE_BYTES ? allot_heap_realloc(heap, block, bytes)
                                      : reallocate(heap, block, alignment, bytes);
}

ALLOT_FUNCTION size_t allot_heap_usable_size(allot_heap *heap, const void *block)
{
    if (ALLOT_GUARDS) {
        return allot_guard_usable_size(allot_heap_ward(heap), block, ALLOT_CALLER);
    }
    if (block == NULL) {
        return 0;
    }
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    neighbourhood around;
    if (!survey(heap, block, &around)) {
        allot_heap_refuse_block(heap, block, key);
        return 0;
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    return around.end - around.start - HEADER_BYTES;
}
