// Collecting everything at once.
#include "collector/layout.h"

ALLOT_STEP void finish_cycle(gc_state *gc)
{
    while (gc->phase != GC_IDLE) {
        allot_gc_advance(gc, UINT32_MAX, GC_IDLE);
    }
}

ALLOT_STEP void finish_work(gc_state *gc)
{
    while (allot_gc_work(gc, UINT32_MAX)) {
    }
}

ALLOT_FUNCTION void allot_gc_restart_cycle(gc_state *gc)
{
    finish_cycle(gc);
    // The mutator's free slots would keep their chunks from going back.
    for (size_t i = 0; i < ALLOT_COLLECTOR_SIZES; i++) {
        const void **const list = allot_collector_free_slots(&gc->front, i);
        while (*list != NULL) {
            const uintptr_t slot = (uintptr_t)*list;
            *list = *gc_pointer_at(slot);
            allot_gc_free_slot(gc, gc_chunk_of(slot, *gc_header(slot)), slot);
        }
    }
    allot_gc_start_cycle(gc);
}

ALLOT_FUNCTION void allot_collector_collect(allot_collector *collector)
{
    gc_state *const gc = gc_state_of(collector);
    // The second round frees the objects whose finalisers ran in the first.
    for (int round = 0; round < 2; round++) {
        if (gc->debug != NULL) {
            (void)gc->debug->collect(gc, true);
            continue;
        }
        allot_gc_enter(gc);
        allot_gc_restart_cycle(gc);
        finish_cycle(gc);
        const bool has_due = gc->due != NULL;
        finish_work(gc);
        allot_gc_leave(gc);
        if (!has_due) {
            return;
        }
    }
}

ALLOT_FUNCTION void allot_collector_close(allot_collector *collector)
{
    gc_state *const gc = gc_state_of(collector);
    allot_gc_enter(gc);
    finish_work(gc);
    while (gc->ties[true] != 0) {
        gc_make_due(gc, &gc->ties[true]);
    }
    finish_work(gc);
    gc->spent[true] = gc->chunks;
    gc->keeps_chunks = false;
    while (allot_gc_give_back(gc) != 0) {
    }
}
