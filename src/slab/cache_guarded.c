// A cache under guard. Its objects keep their contents, so they are neither filled nor held back.
#include "guard/ward.h"
#include "slab/cache.h"
#include "slab/shells.h"

#if ALLOT_GUARDS

ALLOT_INLINE allot_instance *slab_instance_of(const allot_instance *cache)
{
    return (allot_instance *)cache_slab((const allot_cache *)cache);
}

ALLOT_INLINE uint32_t cache_slot_bytes(const allot_cache *cache)
{
    return slab_class_of(cache_slab(cache), cache->class_id)->slot_bytes;
}

ALLOT_OPERATION guard_grant take_cache_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    (void)alignment;
    (void)bytes;
    allot_cache *const cache = (allot_cache *)self;
    const allot_lock_key key = slab_enter(cache_slab(cache));
    const guard_grant grant = slab_take_shell(cache_slab(cache), cache->class_id);
    if (!slab_needs_page(grant)) {
        slab_leave(cache_slab(cache), key);
        return grant;
    }
    const void *const slot = allot_cache_grow_shell(cache, key);
    return (guard_grant){.start = (uintptr_t)slot,
                         .bytes = slot != NULL ? cache_slot_bytes(cache) : 0U};
}

/// An object has no room for an epitaph, so one that has been freed is found too, for its label.
ALLOT_OPERATION guard_grant find_cache_shell(allot_instance *self, uintptr_t shell)
{
    const allot_cache *const cache = (allot_cache *)self;
    const allot_lock_key key = slab_enter(cache_slab(cache));
    guard_grant grant = slab_find_shell(cache_slab(cache), cache->class_id, shell);
    if (grant.fault == ALLOT_FAULT_DOUBLE_FREE) {
        const guard_glance seen = glance_at(new_shell(shell, cache_slot_bytes(cache), false));
        grant.bytes = seen.holds && !is_seen_live(seen) ? cache_slot_bytes(cache) : 0U;
    }
    slab_leave(cache_slab(cache), key);
    return grant;
}

ALLOT_OPERATION allot_fault give_cache_shell(allot_instance *self, uintptr_t shell)
{
    allot_cache *const cache = (allot_cache *)self;
    const allot_lock_key key = slab_enter(cache_slab(cache));
    const slab_seat seat = slab_seat_of(cache_slab(cache), cache->class_id, shell);
    if (seat.bit != 0 && slab_vacate(cache_slab(cache), seat)) {
        allot_cache_keep_spare(cache, seat.page, key);
    } else {
        slab_leave(cache_slab(cache), key);
    }
    return seat.bit != 0 ? ALLOT_FAULT_NONE : ALLOT_FAULT_DAMAGE;
}

ALLOT_OPERATION uintptr_t cache_floor(allot_instance *self, uintptr_t address)
{
    return allot_slab_floor(slab_instance_of(self), address);
}

ALLOT_OPERATION bool walk_cache_shells(allot_instance *self, allot_visitor *visit, void *context)
{
    return allot_slab_walk_shells(slab_instance_of(self), visit, context);
}

ALLOT_OPERATION guard_grant blame_cache_shell(allot_instance *self, uintptr_t address)
{
    return allot_slab_blame(slab_instance_of(self), address);
}

ALLOT_OPERATION void refuse_cache_request(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_cache *const cache = (allot_cache *)self;
    const allot_lock_key key = slab_enter(cache_slab(cache));
    record_failure(&cache->failures, bytes, alignment, 0);
    slab_leave(cache_slab(cache), key);
    allot_on_out_of_memory(cache, bytes);
}

ALLOT_OPERATION guard_state *cache_guard_state(allot_instance *self)
{
    return slab_guard_state(cache_slab((allot_cache *)self));
}

/// Its slab's check covers a cache.
static const guard_engine cache_engine = {
    .take = take_cache_shell,
    .find = find_cache_shell,
    .give = give_cache_shell,
    .floor = cache_floor,
    .walk = walk_cache_shells,
    .refuse = refuse_cache_request,
    .blame = blame_cache_shell,
    .borrowed_state = cache_guard_state,
};

ALLOT_INLINE guard_ward cache_ward(allot_cache *cache)
{
    return (guard_ward){.engine = &cache_engine, .self = (allot_instance *)cache};
}

ALLOT_FUNCTION void *allot_cache_alloc(allot_cache *cache)
{
    guard_request request = request_by_caller(cache->alignment, cache->object_bytes, ALLOT_CALLER);
    request.keeps_contents = true;
    return allot_guard_request(cache_ward(cache), NULL, &request);
}

ALLOT_FUNCTION void allot_cache_free(allot_cache *cache, void *object)
{
    allot_guard_free_intact(cache_ward(cache), object, ALLOT_CALLER);
}

ALLOT_FUNCTION void allot_cache_run_hook_guarded(const allot_cache *cache, allot_object_hook *run,
                                                 const slab_page *page)
{
    const guard_state *const guards = slab_guard_state(cache_slab(cache));
    guard_hide(guards, (uintptr_t)slab_page_start(page), slab_all_slot_bytes(page));
    for (uint32_t number = 1; run != NULL && number <= page->slots; number++) {
        const uintptr_t object = (uintptr_t)slab_slot_at(page, number) + GUARD_FRONT_BYTES;
        sanitizer_reveal(pointer_to(object), cache->object_bytes);
        run(pointer_to(object), pointer_to(narrow(cache->context)));
        guard_hide(guards, object, page->slot_bytes - (size_t)GUARD_FRONT_BYTES);
    }
}

#endif
