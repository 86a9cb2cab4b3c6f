// Finding shells among a slab's pages, for reports and searches.
#include "slab/cache.h"
#include "slab/scan.h"
#include "slab/verify.h"

#if ALLOT_GUARDS

ALLOT_FUNCTION uintptr_t allot_slab_floor(allot_instance *self, uintptr_t address)
{
    const allot_slab *const slab = (allot_slab *)self;
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, pointer_to(address));
    const slab_page *const page = slab_at(slab, nearby);
    const bool is_held = nearby != 0 && slab_page_is_sound(slab, nearby) &&
                         slab_page_holds(page, slab_depth(page, pointer_to(address)));
    const uintptr_t floor = is_held ? (uintptr_t)slab_page_start(page) : 0U;
    slab_leave(slab, key);
    return floor;
}

/// A spoilt header no longer says where its slots lie, so this looks back from it for the nearest
/// size that the overrun has left.
ALLOT_FUNCTION guard_grant allot_slab_blame(allot_instance *self, uintptr_t address)
{
    const allot_slab *const slab = (allot_slab *)self;
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = slab_page_near(slab, pointer_to(address - 4U));
    const bool is_spoilt = nearby != 0 && slab_is_grounded(slab, nearby, sizeof(slab_page)) &&
                           !slab_page_is_sound(slab, nearby);
    slab_leave(slab, key);
    const uintptr_t page = (uintptr_t)slab_at(slab, nearby);
    guard_grant blamed = {.bytes = 0};
    sanitizer_look_away();
    const bool was_overrun =
        is_spoilt && *word_at(page - GUARD_TAG_BYTES - GUARD_LEAST_BYTES) != GUARD_WORD;
    for (uint32_t bytes = GUARD_ADDED_BYTES;
         was_overrun && blamed.bytes == 0 && bytes <= SLAB_LARGEST_SLOT &&
         slab_is_grounded(slab, nearby - bytes, bytes);
         bytes += 8U) {
        const guard_shell shell = new_shell(page - bytes, bytes, false);
        if (size_in(shell) != 0 && has_room_for(shell, size_in(shell))) {
            blamed = (guard_grant){.start = shell.start, .bytes = bytes};
        }
    }
    sanitizer_look_again();
    return blamed;
}

ALLOT_FUNCTION bool allot_slab_walk_shells(allot_instance *self, allot_visitor *visit,
                                           void *context)
{
    slab_visit walk = {
        .slab = (allot_slab *)self, .visitor = visit, .context = context, .shows_shells = true};
    if (!slab_state_is_sound(walk.slab)) {
        return false;
    }
    allot_slab_visit_pages(&walk, 0);
    return !walk.met_damage;
}

typedef struct kept_relay {
    allot_visitor *visit;
    void *context;
    uint32_t object_bytes;
} kept_relay;

ALLOT_FUNCTION static bool show_if_cached(const allot_block *block, void *context)
{
    const kept_relay *const relay = context;
    const allot_block object = {.address = block->address, .usable_bytes = relay->object_bytes};
    return block->used || relay->visit(&object, relay->context);
}

/// A cached object still owns whatever its constructor allocated.
ALLOT_FUNCTION void allot_slab_walk_kept(allot_instance *self, allot_visitor *visit, void *context)
{
    kept_relay relay = {.visit = visit, .context = context};
    slab_visit walk = {.slab = (allot_slab *)self, .visitor = show_if_cached, .context = &relay};
    slab_scan scan = {0};
    allot_lock_key key;
    for (const slab_page *page; (page = allot_slab_next_page(walk.slab, &scan, &key)) != NULL;) {
        const allot_cache *const cache = pointer_to(
            (uintptr_t)slab_class_of(walk.slab, page->class_id) - offsetof(allot_cache, class));
        if (page->inverse == SLAB_NO_INVERSE && narrow(cache->construct) != 0) {
            relay.object_bytes = cache->object_bytes;
            allot_slab_show_page(&walk, page, key);
        } else {
            slab_leave(walk.slab, key);
        }
    }
}

#endif
