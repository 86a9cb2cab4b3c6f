#include "slab/refuse.h"

#include "guard/report.h"
#include "slab/guarded.h"
#include "slab/verify.h"

ALLOT_COLD void *allot_slab_refuse_request(allot_slab *slab, size_t bytes, size_t alignment)
{
    const allot_lock_key key = slab_enter(slab);
    // A free slot of another row is of no use to this request, so none counts as free.
    record_failure(&slab_state_of(slab)->failures, bytes, alignment, 0);
    slab_leave(slab, key);
    allot_on_out_of_memory(slab, bytes);
    return NULL;
}

ALLOT_COLD void *allot_slab_refuse_damaged(const allot_slab *slab, const void *handle,
                                           const slab_page *page, allot_lock_key key)
{
    slab_leave(slab, key);
    if (ALLOT_GUARDS) {
        allot_guard_refuse_damage(allot_slab_ward(slab), (uintptr_t)page - GUARD_FRONT_BYTES,
                                  (allot_site){0});
    } else {
        allot_on_fault(ALLOT_FAULT_DAMAGE, handle, page);
    }
    return NULL;
}

ALLOT_COLD void allot_slab_refuse_block(const allot_slab *slab, const void *handle,
                                        slab_class_id id, const void *block, allot_lock_key key)
{
    const allot_fault fault = slab_diagnose(slab, id, block);
    slab_leave(slab, key);
    if (block != NULL) {
        allot_on_fault(fault, handle, block);
    }
}
