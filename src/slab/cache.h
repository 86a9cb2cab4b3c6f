/// A cache's state. A growing cache is one more class of its slab, which no route leads to. A fixed
/// cache has a slab of one row to itself.
#ifndef ALLOT_SLAB_CACHE_H
#define ALLOT_SLAB_CACHE_H

#include "slab/guarded.h"

#include <allot/cache.h>

#define CACHE_MAGIC STAMP_MAGIC('A', 'l', 'C', 'a')

struct allot_cache {
    allocator_stamp stamp;
    failure_record failures;
    wide_value slab;
    wide_value construct;
    wide_value destruct;
    wide_value context;
    slab_class_id class_id;
    uint32_t alignment;
    allot_word spare;
    uint32_t own_bytes; ///< The memory of a fixed cache; 0 in a growing one.
    slab_class class;   ///< Unused in a fixed cache.
#if ALLOT_GUARDS
    uint32_t object_bytes;
#endif
};

ALLOT_INLINE allot_slab *cache_slab(const allot_cache *cache)
{
    return pointer_to(narrow(cache->slab));
}

// Without ALLOT_GUARDS these three are neither defined nor called.

/// As cache_run_hook. The objects are hidden from a sanitizer afterwards.
void allot_cache_run_hook_guarded(const allot_cache *cache, allot_object_hook *run,
                                  const slab_page *page);

/// Makes and constructs a page, and returns a slot of it or NULL. Releases the lock.
void *allot_cache_grow_shell(allot_cache *cache, allot_lock_key key);

/// `page` has just become empty. Releases the lock.
void allot_cache_keep_spare(allot_cache *cache, slab_page *page, allot_lock_key key);

/// Runs a hook, if there is one, on each slot of a page.
ALLOT_STEP void cache_run_hook(const allot_cache *cache, wide_value hook, const slab_page *page)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the state keeps pointers as words
    allot_object_hook *const run = (allot_object_hook *)narrow(hook);
    if (ALLOT_GUARDS) {
        allot_cache_run_hook_guarded(cache, run, page);
        return;
    }
    for (uint32_t number = 1; run != NULL && number <= page->slots; number++) {
        run(slab_slot_at(page, number), pointer_to(narrow(cache->context)));
    }
}

#endif
