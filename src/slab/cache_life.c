#include "slab/cache.h"
#include "slab/opening.h"
#include "slab/scan.h"

_Static_assert(ALLOT_ROUND_UP(sizeof(allot_cache), ALLOT_ALIGNMENT) == ALLOT_CACHE_STATE_BYTES,
               "cache.h has the state's size");

ALLOT_STEP bool cache_accepts(const allot_object_type *type, size_t most_alignment)
{
    return type != NULL && type->bytes - 1U < ALLOT_SLAB_MAX_SLOT_BYTES &&
           (type->alignment == 0 || is_power_of_two(type->alignment)) &&
           type->alignment <= most_alignment;
}

ALLOT_STEP void cache_open(allot_cache *cache, const allot_slab *slab,
                           const allot_object_type *type)
{
    *cache = (allot_cache){
        .stamp = stamp_for(cache, CACHE_MAGIC, SLAB_FORMAT_VERSION),
        .slab = widen((uintptr_t)slab),
        .construct = widen((uintptr_t)type->construct),
        .destruct = widen((uintptr_t)type->destruct),
        .context = widen((uintptr_t)type->context),
        .alignment =
            type->alignment > ALLOT_ALIGNMENT ? (uint32_t)type->alignment : ALLOT_ALIGNMENT,
    };
#if ALLOT_GUARDS
    cache->object_bytes = (uint32_t)type->bytes;
#endif
}

ALLOT_FUNCTION allot_cache *allot_cache_create(allot_slab *slab, const allot_object_type *type)
{
    if (slab == NULL || slab_is_fixed(slab) || !cache_accepts(type, ALLOT_SLAB_MAX_SLOT_BYTES)) {
        return NULL;
    }
    // With its guards, such an object would need a slot of 64 KiB.
    if (ALLOT_GUARDS && type->alignment == ALLOT_SLAB_MAX_SLOT_BYTES &&
        type->bytes > ALLOT_SLAB_MAX_SLOT_BYTES - SLAB_SHELL_BYTES) {
        return NULL;
    }
    // The spare pages may hold the only room.
    allot_slab_trim(slab);
    allot_cache *const cache =
        allot_slab_borrow(slab_heap(slab), slab_ground_of(slab), ALLOT_ALIGNMENT, sizeof *cache);
    if (cache == NULL) {
        return NULL;
    }
    cache_open(cache, slab, type);
    cache->class_id = (uint32_t)((uintptr_t)&cache->class - (uintptr_t)slab);
    const uint32_t slot_bytes = (uint32_t)ALLOT_SLAB_SLOT_BYTES(type->bytes) + SLAB_SHELL_BYTES;
    slab_open_class(slab, &cache->class,
                    slot_bytes + (uint32_t)padding_to(slot_bytes, cache->alignment));
    return cache;
}

/// Runs a hook on every object of a fixed cache.
ALLOT_APART void cache_run_on_all(const allot_cache *cache, wide_value hook)
{
    const allot_slab *const slab = cache_slab(cache);
    slab_scan scan = {0};
    allot_lock_key key;
    for (const slab_page *page; (page = allot_slab_next_page(slab, &scan, &key)) != NULL;) {
        slab_leave(slab, key);
        cache_run_hook(cache, hook, page);
    }
}

ALLOT_FUNCTION allot_cache *allot_cache_init(void *memory, size_t bytes,
                                             const allot_object_type *type, uint32_t count)
{
    const uintptr_t lead = padding_to((uintptr_t)memory, ALLOT_ALIGNMENT);
    const size_t taken = lead + (size_t)ALLOT_CACHE_STATE_BYTES;
    if (memory == NULL || bytes < taken || bytes > ALLOT_SLAB_MAX_BYTES || count == 0 ||
        bytes - 1U > UINTPTR_MAX - (uintptr_t)memory || !cache_accepts(type, ALLOT_ALIGNMENT)) {
        return NULL;
    }
    const allot_slab_row row = {.bytes = (uint32_t)type->bytes, .count = count};
    const allot_slab *const slab =
        allot_slab_init_fixed(pointer_to((uintptr_t)memory + taken), bytes - taken, &row, 1, NULL);
    if (slab == NULL) {
        return NULL;
    }
    allot_cache *const cache = pointer_to((uintptr_t)memory + lead);
    sanitizer_reveal(memory, taken);
    cache_open(cache, slab, type);
    cache->class_id = slab_class_numbered(slab, 0);
    cache->own_bytes = (uint32_t)bytes;
    cache_run_on_all(cache, cache->construct);
    return cache;
}

ALLOT_FUNCTION bool allot_cache_destroy(allot_cache *cache)
{
    const allot_slab *const slab = cache_slab(cache);
    const slab_census pages = allot_slab_take_census(slab, cache->class_id);
    if (pages.used_bytes != 0 || pages.met_damage) {
        return false;
    }
    // So that a RAM dump shows no cache here.
    cache->stamp.magic = 0;
    if (cache->own_bytes != 0) {
        cache_run_on_all(cache, cache->destruct);
        slab_state_of(slab)->stamp.magic = 0;
        if (ALLOT_SANITIZES) {
            const slab_ground ground = slab_ground_of(slab);
            allot_disown_memory(cache, ground.address + ground.bytes - (uintptr_t)cache);
        }
    } else {
        allot_cache_trim(cache);
        slab_repay(slab_heap(slab), cache);
    }
    return true;
}
