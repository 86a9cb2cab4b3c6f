#include "slab/cache.h"

#include "slab/pages.h"
#include "slab/refuse.h"
#include "slab/supply.h"

/// Memory for a page with so many bytes of slots, or NULL.
ALLOT_APART void *cache_borrow(const allot_cache *cache, uint32_t all_slot_bytes)
{
    const allot_slab *const slab = cache_slab(cache);
    return allot_slab_borrow(slab_heap(slab), slab_ground_of(slab), cache->alignment,
                             all_slot_bytes + (uint32_t)sizeof(slab_page));
}

/// Makes and constructs a page, as small as may be if memory is short. NULL if there is none.
ALLOT_INLINE slab_page *cache_make_page(const allot_cache *cache, uint32_t held_bytes)
{
    allot_slab *const slab = cache_slab(cache);
    const slab_class *const class = &cache->class;
    uint32_t slots = slab_slots_wanted(slab, class, held_bytes);
    void *start = cache_borrow(cache, slots * class->slot_bytes);
    if (start == NULL) {
        allot_slab_trim(slab);
        slots = slab_slots_for(class, SLAB_LEAST_PAGE_BYTES);
        start = cache_borrow(cache, slots * class->slot_bytes);
    }
    if (start == NULL) {
        return NULL;
    }
    slab_page *const page = slab_format_page(slab, cache->class_id, start, slots);
    page->inverse = SLAB_NO_INVERSE;
    cache_run_hook(cache, cache->construct, page);
    return page;
}

/// For a cache with no free object. Releases the lock.
ALLOT_APART void *cache_grow(allot_cache *cache, allot_lock_key key)
{
    const allot_slab *const slab = cache_slab(cache);
    slab_page *page = NULL;
    if (cache->own_bytes == 0) {
        const uint32_t held_bytes = cache->class.held_bytes;
        slab_leave(slab, key);
        page = cache_make_page(cache, held_bytes);
        key = slab_enter(slab);
    }
    if (page != NULL) {
        void *const object = slab_adopt_page(slab, page, SLAB_ANY_PAGE);
        slab_leave(slab, key);
        return object;
    }
    if (ALLOT_GUARDS) {
        slab_leave(slab, key); // Guards report for themselves.
        return NULL;
    }
    const size_t bytes = slab_class_of(slab, cache->class_id)->slot_bytes;
    record_failure(&cache->failures, bytes, cache->alignment, 0);
    slab_leave(slab, key);
    allot_on_out_of_memory(cache, bytes);
    return NULL;
}

/// Makes `page`, which is empty or NULL, the spare, releases the lock, and gives back the one
/// before if that is empty.
ALLOT_APART void cache_replace_spare(allot_cache *cache, slab_page *page, allot_lock_key key)
{
    const allot_slab *const slab = cache_slab(cache);
    const slab_page *const old = slab_swap_spare(slab, &cache->spare, page);
    if (old == NULL) {
        slab_leave(slab, key);
        return;
    }
    if (ALLOT_CHECKS && old->class_id != cache->class_id) {
        (void)allot_slab_refuse_damaged(slab, cache, old, key);
        return;
    }
    void *const block = slab_disown_page(slab, old, SLAB_ANY_PAGE);
    slab_leave(slab, key);
    cache_run_hook(cache, cache->destruct, old);
    slab_repay(slab_heap(slab), block);
}

#if ALLOT_GUARDS

ALLOT_FUNCTION void *allot_cache_grow_shell(allot_cache *cache, allot_lock_key key)
{
    return cache_grow(cache, key);
}

ALLOT_FUNCTION void allot_cache_keep_spare(allot_cache *cache, slab_page *page, allot_lock_key key)
{
    cache_replace_spare(cache, page, key);
}

#else

ALLOT_FUNCTION void *allot_cache_alloc(allot_cache *cache)
{
    const allot_slab *const slab = cache_slab(cache);
    const allot_lock_key key = slab_enter(slab);
    slab_page *page = NULL;
    const slab_turn turn = slab_find_page(slab, cache->class_id, &page);
    if (turn == SLAB_DAMAGED) {
        return allot_slab_refuse_damaged(slab, cache, page, key);
    }
    if (turn == SLAB_EXHAUSTED) {
        return cache_grow(cache, key);
    }
    void *const object = slab_take_slot(page);
    slab_leave(slab, key);
    return object;
}

ALLOT_FUNCTION void allot_cache_free(allot_cache *cache, void *object)
{
    const allot_slab *const slab = cache_slab(cache);
    const slab_class_id id = cache->class_id;
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, object);
    slab_page *const page = slab_at(slab, nearby);
    const uint32_t bit =
        ALLOT_LIKELY(nearby != 0 && page->class_id == id)
            ? slab_live_bit(page, slab_class_of(slab, id)->inverse, slab_depth(page, object))
            : 0U;
    if (ALLOT_UNLIKELY(bit == 0)) {
        allot_slab_refuse_block(slab, cache, id, object, key);
    } else if (ALLOT_UNLIKELY(slab_settle_page(slab, page, page->used - bit))) {
        cache_replace_spare(cache, page, key);
    } else {
        slab_leave(slab, key);
    }
}

#endif

ALLOT_FUNCTION void allot_cache_trim(allot_cache *cache)
{
    cache_replace_spare(cache, NULL, slab_enter(cache_slab(cache)));
}
