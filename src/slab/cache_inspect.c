#include "slab/cache.h"
#include "slab/scan.h"
#include "slab/verify.h"

ALLOT_FUNCTION allot_stats allot_cache_stats(allot_cache *cache)
{
    const allot_slab *const slab = cache_slab(cache);
    const slab_census pages = allot_slab_take_census(slab, cache->class_id);
    const uint32_t total_bytes = cache->own_bytes != 0
                                     ? cache->own_bytes
                                     : slab_block_bytes(sizeof *cache) + pages.page_bytes;
    const free_gauge gauge = {.lowest = pages.slot_bytes - pages.open_bytes,
                              .above_lowest = pages.open_bytes - pages.used_bytes};
    const allot_lock_key key = slab_enter(slab);
    const allot_stats stats = stats_from(total_bytes, pages.slot_bytes, &gauge, &cache->failures);
    slab_leave(slab, key);
    return stats;
}

ALLOT_FUNCTION void allot_cache_reset_low_water(allot_cache *cache)
{
    if (cache->own_bytes != 0) {
        allot_slab_reset_low_water(cache_slab(cache));
    }
}

ALLOT_INLINE bool cache_state_is_sound(const allot_cache *cache)
{
    const allot_slab *const slab = cache_slab(cache);
    return stamp_is_sound(&cache->stamp, cache, CACHE_MAGIC, SLAB_FORMAT_VERSION) &&
           slab_state_is_sound(slab) &&
           cache->class_id == (cache->own_bytes != 0
                                   ? slab_class_numbered(slab, 0)
                                   : (uint32_t)((uintptr_t)&cache->class - (uintptr_t)slab));
}

ALLOT_FUNCTION bool allot_cache_walk(allot_cache *cache, allot_visitor *visit, void *context)
{
    if (!cache_state_is_sound(cache)) {
        return false;
    }
    slab_visit walk = {.slab = cache_slab(cache), .visitor = visit, .context = context};
    allot_slab_visit_pages(&walk, cache->class_id);
    return !walk.met_damage;
}

ALLOT_FUNCTION bool allot_cache_check(allot_cache *cache)
{
    return cache_state_is_sound(cache) && allot_slab_check(cache_slab(cache)) &&
           allot_slab_check_class(cache_slab(cache), cache->class_id);
}
