// A pass verifies the classes and their routes, the spares, the pages, and then the heap.
//
// A link also looks wrong when it leads to a page whose header was overwritten. So a complaint
// about a link waits in the cursor until all the pages have been seen.
#include "allocator/check.h"
#include "slab/opening.h"
#include "slab/scan.h"
#include "slab/verify.h"

enum {
    ROUTES_IN_A_UNIT = 32,
};

typedef struct slab_pass {
    uint32_t classes;      ///< Those done. The spares count as one more.
    uint32_t routed_bytes; ///< The least size whose route has not been verified.
    uint32_t stretch;
} slab_pass;

CHECK_PLACE(slab_pass)

/// Whether `ref`, which may be any value, is a sound page of the class `id`, and in the map.
ALLOT_APART bool slab_class_has_page(const allot_slab *slab, slab_class_id id, slab_ref ref)
{
    const slab_page *const page = slab_at(slab, ref);
    return slab_page_is_sound(slab, ref) && page->class_id == id &&
           *slab_map_entry(slab, slab_stretch_of(slab, page)) == ref;
}

/// Whether `ref`, which may be any value, can be a link in the ring of the class `id`.
ALLOT_INLINE bool slab_ring_has(const allot_slab *slab, slab_class_id id, slab_ref ref)
{
    return ref == slab_ref_to(slab, &slab_class_of(slab, id)->pages) ||
           slab_class_has_page(slab, id, ref - (uint32_t)offsetof(slab_page, links));
}

ALLOT_APART bool slab_links_are_sound(const allot_slab *slab, slab_class_id id,
                                      const slab_links *links)
{
    const slab_ref own = slab_ref_to(slab, links);
    return slab_ring_has(slab, id, links->next) && slab_ring_has(slab, id, links->previous) &&
           slab_links_at(slab, links->next)->previous == own &&
           slab_links_at(slab, links->previous)->next == own;
}

/// Whether a sound page is where its state says: current, listed or full, and among the closed.
ALLOT_INLINE bool slab_page_is_filed(const allot_slab *slab, const slab_page *page)
{
    const slab_class *const class = slab_class_of(slab, page->class_id);
    if (page->open != slab_slot_bits(page->slots)) {
        const slab_ref next = ((const slab_fixed_page *)page)->next_closed;
        if (class->first_closed == 0 ||
            (next != 0 && !slab_class_has_page(slab, page->class_id, next))) {
            return false;
        }
    }
    const bool is_attached = (page->used & SLAB_ATTACHED) != 0;
    if (class->current == slab_ref_to(slab, page)) {
        return is_attached;
    }
    return is_attached == (slab_free_bits(page) != 0) &&
           (!is_attached || slab_links_are_sound(slab, page->class_id, &page->links));
}

/// Whether the entries that name a sound page are those of its reach.
ALLOT_INLINE bool slab_page_is_mapped(const allot_slab *slab, const slab_page *page)
{
    const slab_ref ref = slab_ref_to(slab, page);
    const uintptr_t below = slab_stretch_of(slab, slab_at(slab, ref - slab_page_reach(page)));
    const uintptr_t last = slab_stretch_of(slab, page);
    for (uintptr_t stretch = below + 1U; stretch <= last; stretch++) {
        if (*slab_map_entry(slab, stretch) != ref) {
            return false;
        }
    }
    return below < last && *slab_map_entry(slab, below) != ref;
}

/// Of the words that never change, so it needs no lock.
ALLOT_APART bool slab_class_is_shaped(const slab_class *class)
{
    return class->slot_bytes - 1U < SLAB_LARGEST_SLOT &&
           class->inverse == slab_inverse_of(class->slot_bytes);
}

/// Whether the ends of a class's lists are sound.
ALLOT_APART bool slab_class_is_linked(const allot_slab *slab, slab_class_id id)
{
    const slab_class *const class = slab_class_of(slab, id);
    return (class->current == slab_ref_to(slab, class) ||
            slab_class_has_page(slab, id, class->current)) &&
           slab_links_are_sound(slab, id, &class->pages) &&
           (!slab_is_fixed(slab) || class->first_closed == 0 ||
            slab_class_has_page(slab, id, class->first_closed));
}

ALLOT_FUNCTION bool allot_slab_check_class(const allot_slab *slab, slab_class_id id)
{
    if (!slab_class_is_shaped(slab_class_of(slab, id))) {
        return false;
    }
    const allot_lock_key key = slab_enter(slab);
    const bool is_sound = slab_class_is_linked(slab, id);
    slab_leave(slab, key);
    return is_sound;
}

/// Notes the first complaint that is to wait.
ALLOT_INLINE void slab_complain(allot_check_cursor *cursor, const void *damage)
{
    cursor->damage = cursor->damage == NULL ? damage : cursor->damage;
}

/// Verifies some of the routes to the next class, and after the last of them its lists.
ALLOT_INLINE allot_check_status slab_audit_class(const allot_slab *slab, allot_check_cursor *cursor)
{
    slab_pass *const pass = slab_pass_in(cursor);
    const slab_class_id id = slab_class_numbered(slab, pass->classes);
    const slab_class *const class = slab_class_of(slab, id);
    if (class->slot_bytes > slab_state_of(slab)->largest_slot || !slab_class_is_shaped(class)) {
        return check_found(cursor, class, NULL);
    }
    for (uint32_t i = 0; pass->routed_bytes <= class->slot_bytes; i++) {
        if (i == ROUTES_IN_A_UNIT) {
            return ALLOT_CHECK_MORE;
        }
        if (*slab_route(slab, pass->routed_bytes) != id) {
            return check_found(cursor, slab_route(slab, pass->routed_bytes), NULL);
        }
        pass->routed_bytes += ALLOT_SLAB_STEP_BYTES;
    }
    if (!allot_slab_check_class(slab, id)) {
        slab_complain(cursor, class);
    }
    pass->classes++;
    return ALLOT_CHECK_MORE;
}

ALLOT_INLINE bool slab_spares_are_sound(const allot_slab *slab)
{
    const slab_state *const state = slab_state_of(slab);
    const allot_lock_key key = slab_enter(slab);
    bool is_sound = state->oldest_spare < ALLOT_SLAB_SPARE_PAGES;
    for (uint32_t i = 0; is_sound && i < ALLOT_SLAB_SPARE_PAGES; i++) {
        const slab_ref ref = state->spares[i];
        const slab_page *const page = slab_at(slab, ref);
        is_sound = ref == 0 || (slab_page_is_sound(slab, ref) && (page->used & SLAB_KEPT) != 0);
    }
    slab_leave(slab, key);
    return is_sound;
}

/// The used slot just before the damage that a scan met, if that is in a header that still tells.
ALLOT_INLINE const void *slab_slot_before(const allot_slab *slab, const void *damage)
{
    const slab_page *const page = damage;
    const bool is_page =
        (uintptr_t)damage > (uintptr_t)slab || (uintptr_t)damage < (uintptr_t)slab_books(slab);
    return is_page && page->slot_bytes * page->inverse == 1U << SLAB_INVERSE_SHIFT &&
                   (page->used & slab_slot_bit(1)) != 0
               ? slab_slot_at(page, 1)
               : NULL;
}

/// Verifies the next page, if it is near. A fixed slab's slots are shown here, as are all shells.
ALLOT_INLINE allot_check_status slab_audit_page(slab_visit *visit, allot_check_cursor *cursor,
                                                slab_scan *scan)
{
    const allot_slab *const slab = visit->slab;
    const allot_lock_key key = slab_enter(slab);
    const slab_page *const page = allot_slab_scan_on(slab, scan);
    slab_pass_in(cursor)->stretch = scan->stretch;
    if (scan->damage != NULL) {
        const void *const culprit = slab_slot_before(slab, scan->damage);
        slab_leave(slab, key);
        return check_found(cursor, scan->damage, culprit);
    }
    if (page != NULL && !(slab_page_is_filed(slab, page) && slab_page_is_mapped(slab, page))) {
        slab_complain(cursor, page);
    }
    // Only its pages lead to a cache.
    if (page != NULL && page->inverse == SLAB_NO_INVERSE &&
        !slab_class_is_linked(slab, page->class_id)) {
        slab_complain(cursor, slab_class_of(slab, page->class_id));
    }
    if (page != NULL && visit->visitor != NULL && (ALLOT_GUARDS || slab_is_fixed(slab))) {
        allot_slab_show_page(visit, page, key);
    } else {
        slab_leave(slab, key);
    }
    return ALLOT_CHECK_MORE;
}

/// A unit of the slab's own part of a pass.
ALLOT_INLINE allot_check_status slab_audit(slab_visit *visit, allot_check_cursor *cursor)
{
    const allot_slab *const slab = visit->slab;
    const slab_state *const state = slab_state_of(slab);
    slab_pass *const pass = slab_pass_in(cursor);
    if (pass->classes < state->class_count) {
        return slab_audit_class(slab, cursor);
    }
    if (pass->classes == state->class_count) {
        pass->classes++;
        if (pass->routed_bytes <= state->largest_slot || !slab_spares_are_sound(slab)) {
            slab_complain(cursor, slab);
        }
        return ALLOT_CHECK_MORE;
    }
    slab_scan scan = {.stretch = pass->stretch};
    if (!slab_scan_has_ended(slab, &scan)) {
        return slab_audit_page(visit, cursor, &scan);
    }
    return cursor->damage == NULL ? ALLOT_CHECK_SOUND : ALLOT_CHECK_DAMAGED;
}

#if ALLOT_GUARDS
ALLOT_FUNCTION allot_check_status allot_slab_check_shells(allot_instance *self,
                                                          allot_check_cursor *cursor,
                                                          allot_visitor *visit, void *context)
{
    slab_visit shown = {
        .slab = (allot_slab *)self, .visitor = visit, .context = context, .shows_shells = true};
    const allot_check_status status = slab_audit(&shown, cursor);
    return shown.stopped_at == NULL ? status : check_found(cursor, shown.stopped_at, NULL);
}
#endif

ALLOT_FUNCTION allot_check_status allot_slab_check_unit(allot_slab *slab,
                                                        allot_check_cursor *cursor,
                                                        allot_visitor *visit, void *context)
{
    if (!slab_state_is_sound(slab)) {
        return check_found(cursor, slab, NULL);
    }
    allot_heap *const heap = slab_heap(slab);
    slab_visit shown = {.slab = slab, .visitor = visit, .context = context};
    allot_check_status status = ALLOT_CHECK_SOUND;
    if (cursor->part == 0) {
        status = check_in_parts(
            cursor, ALLOT_GUARDS
                        ? allot_guard_check_unit(allot_slab_ward(slab), cursor,
                                                 slab_is_fixed(slab) ? visit : NULL, context)
                        : slab_audit(&shown, cursor));
    } else if (visit != NULL && !slab_is_fixed(slab)) {
        status = allot_heap_check_unit(heap, cursor, allot_slab_show_heap_block, &shown);
    } else if (heap != NULL) {
        status = allot_heap_check_unit(heap, cursor, visit, context);
    }
    return shown.stopped_at == NULL
               ? status
               : check_found(cursor,
                             pointer_to((uintptr_t)shown.stopped_at + ALLOT_GUARD_FRONT_BYTES),
                             NULL);
}

ALLOT_FUNCTION bool allot_slab_check(allot_slab *slab)
{
    RETURN_WHOLE_PASS(allot_slab_check_unit(slab, &cursor, NULL, NULL));
}
