#include "guard/ward.h"
#include "slab/scan.h"
#include "slab/verify.h"

ALLOT_INLINE bool slab_show_slot(const slab_visit *visit, const allot_block *slot)
{
#if ALLOT_GUARDS
    if (!visit->shows_shells) {
        const allot_block shown = allot_guard_unshell(slot);
        return visit->visitor(&shown, visit->context);
    }
#endif
    return visit->visitor(slot, visit->context);
}

ALLOT_FUNCTION void allot_slab_show_page(slab_visit *visit, const slab_page *page,
                                         allot_lock_key key)
{
    const slab_page seen = *page;
    uintptr_t address = (uintptr_t)slab_page_start(page);
    slab_leave(visit->slab, key);
    for (uint32_t number = seen.slots; number != 0 && visit->stopped_at == NULL; number--) {
        const allot_block slot = {
            .address = pointer_to(address),
            .usable_bytes = seen.slot_bytes,
            .total_bytes = seen.slot_bytes,
            .used = (seen.used & slab_slot_bit(number)) != 0,
        };
        visit->stopped_at = slab_show_slot(visit, &slot) ? NULL : slot.address;
        address += seen.slot_bytes;
    }
}

ALLOT_FUNCTION void allot_slab_visit_pages(slab_visit *visit, slab_class_id id)
{
    slab_scan scan = {0};
    allot_lock_key key;
    for (const slab_page *page; visit->stopped_at == NULL &&
                                (page = allot_slab_next_page(visit->slab, &scan, &key)) != NULL;) {
        if (id == 0 || page->class_id == id) {
            allot_slab_show_page(visit, page, key);
        } else {
            slab_leave(visit->slab, key);
        }
    }
    visit->met_damage = scan.damage != NULL;
}

ALLOT_FUNCTION bool allot_slab_show_heap_block(const allot_block *block, void *context)
{
    slab_visit *const visit = context;
    const allot_slab *const slab = visit->slab;
    if (block->address == slab_books(slab)) {
        return true;
    }
    const allot_lock_key key = slab_enter(slab);
    const slab_ref nearby = block->used ? slab_page_near(slab, block->address) : 0U;
    visit->met_damage = nearby != 0 && !slab_page_is_sound(slab, nearby);
    if (nearby != 0 && !visit->met_damage &&
        slab_page_start(slab_at(slab, nearby)) == block->address) {
        allot_slab_show_page(visit, slab_at(slab, nearby), key);
        return visit->stopped_at == NULL;
    }
    slab_leave(slab, key);
    return !visit->met_damage && visit->visitor(block, visit->context);
}

ALLOT_FUNCTION bool allot_slab_walk(allot_slab *slab, allot_visitor *visit, void *context)
{
    if (!slab_state_is_sound(slab)) {
        return false;
    }
    allot_heap *const heap = slab_heap(slab);
    slab_visit walk = {.slab = slab, .visitor = visit, .context = context};
    if (!slab_is_fixed(slab)) {
        return allot_heap_walk(heap, allot_slab_show_heap_block, &walk) && !walk.met_damage;
    }
    allot_slab_visit_pages(&walk, 0);
    return !walk.met_damage &&
           (walk.stopped_at != NULL || heap == NULL || allot_heap_walk(heap, visit, context));
}
