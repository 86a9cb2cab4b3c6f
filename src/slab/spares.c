#include "slab/guarded.h"
#include "slab/pages.h"
#include "slab/refuse.h"

ALLOT_FUNCTION void allot_slab_replace_spare(allot_slab *slab, slab_page *page, allot_lock_key key)
{
    slab_state *const state = slab_state_of(slab);
    const uint32_t oldest = state->oldest_spare;
    state->oldest_spare = (oldest + 1U) % ALLOT_SLAB_SPARE_PAGES;
    const slab_page *const old = slab_swap_spare(slab, &state->spares[oldest], page);
    if (old == NULL) {
        slab_leave(slab, key);
        return;
    }
    if (ALLOT_CHECKS && ALLOT_UNLIKELY(!slab_is_routed(slab, old))) {
        (void)allot_slab_refuse_damaged(slab, slab, old, key);
        return;
    }
    void *const block = slab_disown_page(slab, old, SLAB_SHORT_PAGE);
    slab_leave(slab, key);
    slab_repay(slab_heap(slab), block);
}

ALLOT_APART void slab_drop_spare(allot_slab *slab)
{
    allot_slab_replace_spare(slab, NULL, slab_enter(slab));
}

ALLOT_FUNCTION void allot_slab_trim(allot_slab *slab)
{
    _Static_assert(ALLOT_SLAB_SPARE_PAGES == 4, "alloc calls this, and has no loop");
    if (ALLOT_GUARDS && !slab_is_fixed(slab)) {
        guard_empty_quarantine(allot_slab_ward(slab), ALLOT_CALLER);
    }
    slab_drop_spare(slab);
    slab_drop_spare(slab);
    slab_drop_spare(slab);
    slab_drop_spare(slab);
}
