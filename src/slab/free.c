#include "slab/pages.h"
#include "slab/refuse.h"

#if !ALLOT_GUARDS

ALLOT_COLD static void slab_refuse_free(allot_slab *slab, const void *block, allot_lock_key key)
{
    allot_slab_refuse_block(slab, slab, 0, block, key);
}

/// For a pointer that lies in no page. Releases the lock.
ALLOT_INLINE void slab_free_to_heap(allot_slab *slab, void *block, allot_lock_key key)
{
    allot_heap *const heap = slab_heap(slab);
    if (ALLOT_UNLIKELY(heap == NULL)) {
        slab_refuse_free(slab, block, key);
        return;
    }
    slab_leave(slab, key);
    allot_heap_free(heap, block);
}

// These two are given the block's depth in place of the block, which spares the caller a register.

/// For a pointer that is near `page`, but no live slot of it. Releases the lock.
ALLOT_APART void slab_free_beside(allot_slab *slab, uint32_t depth, const slab_page *page,
                                  allot_lock_key key)
{
    void *const block = pointer_to((uintptr_t)page - depth);
    if (ALLOT_UNLIKELY(slab_page_claims(slab, page, depth))) {
        slab_refuse_free(slab, block, key);
    } else {
        slab_free_to_heap(slab, block, key);
    }
}

/// For a free that leaves `used` in a page that was full, or is now empty. Releases the lock.
ALLOT_APART void slab_free_further(allot_slab *slab, uint32_t depth, slab_page *page, uint32_t used,
                                   allot_lock_key key)
{
    if (ALLOT_CHECKS && ALLOT_UNLIKELY(!slab_is_routed(slab, page))) {
        slab_refuse_free(slab, pointer_to((uintptr_t)page - depth), key);
    } else if (slab_settle_page(slab, page, used)) {
        allot_slab_replace_spare(slab, page, key);
    } else {
        slab_leave(slab, key);
    }
}

ALLOT_FUNCTION void allot_slab_free(allot_slab *slab, void *block)
{
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, block);
    if (ALLOT_UNLIKELY(nearby == 0)) {
        slab_free_to_heap(slab, block, key);
        return;
    }
    slab_page *const page = slab_at(slab, nearby);
    const uint32_t depth = slab_depth(page, block);
    const uint32_t bit = slab_live_bit(page, page->inverse, depth);
    if (ALLOT_UNLIKELY(bit == 0)) {
        slab_free_beside(slab, depth, page, key);
        return;
    }
    const uint32_t used = page->used - bit;
    if (ALLOT_UNLIKELY(used <= SLAB_ATTACHED)) {
        slab_free_further(slab, depth, page, used, key);
        return;
    }
    page->used = used;
    slab_leave(slab, key);
}

#endif
