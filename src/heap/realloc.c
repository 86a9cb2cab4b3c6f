#include "heap/attempt.h"
#include "heap/guarded.h"
#include "heap/refuse.h"
#include "heap/regions.h"
#include "heap/release.h"
#include "heap/take.h"

/// A used block, and how far it and its free neighbours reach.
typedef struct neighbourhood {
    heap_ref from;
    heap_ref start;
    heap_ref end;
    heap_ref to;
} neighbourhood;

/// False if `block` is no used block between sound neighbours.
ALLOT_STEP bool survey(allot_heap *heap, const void *block, neighbourhood *around)
{
    const heap_ref start = start_of(heap, block);
    const heap_span span = span_around(heap, start);
    if (ALLOT_UNLIKELY(!can_hold_block(heap, span, start) ||
                       !release(heap, span, start, VERIFY_ONLY))) {
        return false;
    }
    const uint32_t untag = ~(uint32_t)TAG_MASK;
    const uint32_t header = read_used(heap, start);
    const heap_ref end = start + (header & untag);
    const uint32_t next = *header_at(heap, end);
    *around = (neighbourhood){
        .from = (header & TAG_MASK) == TAG_USED ? start : *footer_before(heap, start) & untag,
        .start = start,
        .end = end,
        .to = (next & TAG_USED) != 0 ? end : next & untag,
    };
    return true;
}

ALLOT_INLINE void unfile_block(allot_heap *heap, heap_ref start, heap_ref end)
{
    if (!is_sliver(end - start)) {
        unlist_block(heap, end);
    }
}

/// Makes the block `bytes` long from `start`, which is `around.start` or `around.from`.
ALLOT_STEP void reshape(allot_heap *heap, neighbourhood around, heap_ref start, uint32_t bytes)
{
    if (around.to == around.end) {
        retag(heap, around.end, TAG_USED, TAG_USED_AFTER_FREE);
    } else {
        unfile_block(heap, around.end, around.to);
    }
    if (start != around.start) {
        unfile_block(heap, around.from, around.start);
        erase_header(heap, around.start);
    }
    gauge_give(&state_of(heap)->gauge, around.end - around.start);
    gauge_take(&state_of(heap)->gauge, bytes);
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

/// Resizes `block` where it is or, failing that, slides its start down into the free block before.
/// A slid block still covers the old contents, for the caller to move and then trim.
ALLOT_STEP resize_result reshape_among_neighbours(allot_heap *heap, void *block, size_t alignment,
                                                  size_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    neighbourhood around;
    if (!survey(heap, block, &around)) {
        allot_heap_refuse_block(heap, block, key);
        return (resize_result){.is_fault = true};
    }
    const size_t old_bytes = around.end - around.start - HEADER_BYTES;
    resize_result result = {.kept_bytes = old_bytes < bytes ? old_bytes : bytes};
    if (bytes <= around.to - around.from - HEADER_BYTES) {
        const uint32_t need = block_bytes_for(bytes);
        if (need <= around.to - around.start && is_aligned_at(heap, around.start, alignment)) {
            if (need != around.end - around.start) {
                reshape(heap, around, around.start, need);
            }
            result.block = block;
        } else if (is_worth_sliding(heap, around, alignment, need)) {
            const uint32_t covering = around.end - around.from;
            reshape(heap, around, around.from, need > covering ? need : covering);
            result.block = payload_at(heap, around.from);
        }
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    return result;
}

/// Moves the contents of a block that has slid, and frees what it no longer needs.
ALLOT_APART void finish_slide(allot_heap *heap, resize_result slid, const void *old, size_t bytes)
{
    sanitizer_reveal(slid.block, (uintptr_t)old + slid.kept_bytes - (uintptr_t)slid.block);
    ALLOT_MEMMOVE(slid.block, old, slid.kept_bytes);
    (void)reshape_among_neighbours(heap, slid.block, 1, bytes);
}

ALLOT_STEP resize_result resize_block(allot_heap *heap, void *block, size_t alignment, size_t bytes)
{
    const resize_result result = reshape_among_neighbours(heap, block, alignment, bytes);
    if (result.block != NULL && result.block != block) {
        finish_slide(heap, result, block, bytes);
    }
    return result;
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
