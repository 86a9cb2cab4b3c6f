#include "heap/attempt.h"
#include "slab/guarded.h"
#include "slab/refuse.h"
#include "slab/slots.h"

typedef struct slab_holder {
    const slab_page *page; ///< NULL for a block of the heap.
    bool is_fault;
} slab_holder;

/// Finds what holds `block`, which is not NULL. The page of a live slot stays, and keeps its class.
ALLOT_STEP slab_holder slab_find_holder(allot_slab *slab, const void *block)
{
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, block);
    const slab_page *const page = slab_at(slab, nearby);
    const uint32_t depth = slab_depth(page, block);
    const bool is_slot = nearby != 0 && slab_page_claims(slab, page, depth);
    if (is_slot ? slab_live_bit(page, page->inverse, depth) == 0 || !slab_is_routed(slab, page)
                : slab_heap(slab) == NULL) {
        allot_slab_refuse_block(slab, slab, 0, block, key);
        return (slab_holder){.is_fault = true};
    }
    slab_leave(slab, key);
    return (slab_holder){.page = is_slot ? page : NULL};
}

/// Moves `kept_bytes` of `block` to `moved`, unless that is NULL.
ALLOT_STEP void *slab_move(allot_slab *slab, void *block, void *moved, size_t kept_bytes)
{
    if (moved != NULL) {
        ALLOT_MEMCPY(moved, block, kept_bytes);
        allot_slab_free(slab, block);
    }
    return moved;
}

/// Moves a slot's contents to a smaller class, so that its own is free for those who need it. If
/// there is no room elsewhere it stays.
ALLOT_APART void *slab_shrink(allot_slab *slab, void *block, size_t bytes)
{
    const allot_lock_key key = slab_enter(slab);
    slab_page *page = NULL;
    const slab_turn turn = slab_find_page(slab, *slab_route(slab, bytes), &page);
    if (turn == SLAB_DAMAGED) {
        return allot_slab_refuse_damaged(slab, slab, page, key);
    }
    void *moved = turn == SLAB_TURNED ? slab_take_slot(page) : NULL;
    slab_leave(slab, key);
    if (moved == NULL && slab_heap(slab) != NULL) {
        moved = allot_heap_try_alloc(slab_heap(slab), ALLOT_ALIGNMENT, bytes);
    }
    return moved == NULL ? block : slab_move(slab, block, moved, bytes);
}

/// As allot_heap_try_resize. A spare page may be the neighbour that a block has to grow into.
ALLOT_STEP resize_result slab_resize_in_heap(allot_slab *slab, void *block, size_t alignment,
                                             size_t bytes)
{
    allot_heap *const heap = slab_heap(slab);
    resize_result resized = allot_heap_try_resize(heap, block, alignment, bytes);
    if (resized.block == NULL && !resized.is_fault && bytes > allot_heap_largest_alloc(heap)) {
        allot_slab_trim(slab);
        resized = allot_heap_try_resize(heap, block, alignment, bytes);
    }
    return resized;
}

ALLOT_INLINE void *slab_alloc_for(allot_slab *slab, size_t alignment, size_t bytes)
{
    return alignment <= ALLOT_ALIGNMENT ? allot_slab_alloc(slab, bytes)
                                        : allot_slab_aligned_alloc(slab, alignment, bytes);
}

/// Inlined in both its callers, so that plain realloc does not link aligned allocation.
ALLOT_INLINE void *slab_reallocate(allot_slab *slab, void *block, size_t alignment, size_t bytes)
{
    if (block == NULL) {
        return slab_alloc_for(slab, alignment, bytes);
    }
    const slab_holder holder = slab_find_holder(slab, block);
    if (holder.is_fault) {
        return NULL;
    }
    size_t kept_bytes = 0;
    if (holder.page == NULL) {
        const resize_result resized = slab_resize_in_heap(slab, block, alignment, bytes);
        if (resized.block != NULL || resized.is_fault) {
            return resized.block;
        }
        kept_bytes = resized.kept_bytes;
    } else if (bytes > holder.page->slot_bytes) {
        kept_bytes = holder.page->slot_bytes;
    } else if (padding_to((uintptr_t)block, alignment) != 0) {
        kept_bytes = bytes;
    } else {
        return alignment > ALLOT_ALIGNMENT || *slab_route(slab, bytes) == holder.page->class_id
                   ? block
                   : slab_shrink(slab, block, bytes);
    }
    return slab_move(slab, block, slab_alloc_for(slab, alignment, bytes), kept_bytes);
}

ALLOT_FUNCTION void *allot_slab_realloc(allot_slab *slab, void *block, size_t bytes)
{
    return ALLOT_GUARDS
               ? allot_slab_guarded_request(slab, block, ALLOT_ALIGNMENT, bytes, ALLOT_CALLER)
               : slab_reallocate(slab, block, 1, bytes);
}

ALLOT_FUNCTION void *allot_slab_aligned_realloc(allot_slab *slab, void *block, size_t alignment,
                                                size_t bytes)
{
    if (ALLOT_GUARDS && is_power_of_two(alignment)) {
        return allot_slab_guarded_request(slab, block, alignment, bytes, ALLOT_CALLER);
    }
    return is_power_of_two(alignment) ? slab_reallocate(slab, block, alignment, bytes) : NULL;
}

ALLOT_FUNCTION size_t allot_slab_usable_size(allot_slab *slab, const void *block)
{
    if (ALLOT_GUARDS) {
        return allot_guard_usable_size(allot_slab_home_of(slab, block), block, ALLOT_CALLER);
    }
    if (block == NULL) {
        return 0;
    }
    const slab_holder holder = slab_find_holder(slab, block);
    if (holder.is_fault) {
        return 0;
    }
    return holder.page != NULL ? holder.page->slot_bytes
                               : allot_heap_usable_size(slab_heap(slab), block);
}
