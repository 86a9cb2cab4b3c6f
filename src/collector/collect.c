// Collecting everything at once.
#include "collector/layout.h"

ALLOT_STEP void finish_cycle(gc_state *gc)
{
    do { // Only a 64-bit machine can hold more work than that.
        allot_gc_advance(gc, UINT32_MAX, GC_IDLE);
    } while (GC_WORD_BYTES > 4 && gc->phase != GC_IDLE);
}

ALLOT_STEP void finish_work(gc_state *gc)
{
    while (allot_gc_work(gc, UINT32_MAX)) {
    }
}

ALLOT_FUNCTION void allot_gc_run_cycle(gc_state *gc)
{
    finish_cycle(gc);
    // The mutator's free slots would keep their chunks from going back, so they become garbage.
    for (size_t i = 0; i < ALLOT_COLLECTOR_SIZES; i++) {
        const void **const list = allot_collector_free_slots(&gc->front, i);
        while (*list != NULL) {
            const uintptr_t slot = (uintptr_t)*list;
            *list = *gc_pointer_at(slot);
            *gc_header(slot) |= gc->front.colour;
        }
    }
    allot_gc_start_cycle(gc);
    finish_cycle(gc);
}

ALLOT_FUNCTION void allot_collector_collect(allot_collector *collector)
{
    gc_state *const gc = gc_state_of(collector);
    if (gc->debug != NULL) {
        gc->debug->collect_all(gc);
        return;
    }
    allot_gc_enter(gc);
    allot_gc_run_cycle(gc);
    if (gc->due != NULL) { // A second cycle frees the objects whose finalisers have run.
        finish_work(gc);
        allot_gc_run_cycle(gc);
    }
    finish_work(gc);
    allot_gc_leave(gc);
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
