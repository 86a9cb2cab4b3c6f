// A cycle's phases, and the steps that go through them.
#include "collector/layout.h"

ALLOT_FUNCTION void allot_gc_enter(gc_state *gc)
{
    if (EXCLUSION_MASKS) {
        shared_poke(&gc->is_busy, true);
        gc_order_accesses();
        return;
    }
    const exclusion_key key = exclusion_enter(&gc->guard);
    shared_poke(&gc->is_busy, true);
    exclusion_leave(&gc->guard, key);
}

ALLOT_FUNCTION void allot_gc_leave(gc_state *gc)
{
    gc_order_accesses();
    shared_store(&gc->guard.lock, &gc->is_busy, false);
}

ALLOT_FUNCTION void allot_gc_start_cycle(gc_state *gc)
{
    allot_collector *const front = &gc->front;
    front->colour ^= GC_COLOURS;
    front->credit_bytes = 0;
    front->needs_barrier = true;
    front->unread_scope = front->scopes;
    gc->unread_roots = gc->roots;
    gc->unswept = gc->chunks;
    gc->chunks = NULL;
    gc->phase = GC_MARKING;
    gc->rest_bytes = gc->margin_bytes;
    for (size_t i = 0; i < ALLOT_COLLECTOR_SIZES; i++) {
        const uintptr_t slot = (uintptr_t)*allot_collector_free_slots(front, i);
        if (slot != 0) {
            gc_chunk_of(slot, *gc_header(slot))->marked = 1;
        }
    }
    allot_gc_shade(gc, (uintptr_t)gc->due);
    allot_gc_shade(gc, (uintptr_t)gc->finalising);
}

ALLOT_FUNCTION void allot_gc_advance(gc_state *gc, uint32_t units, gc_phase goal)
{
    while (gc->phase > goal) {
        if (gc->phase == GC_SWEEPING) {
            units = allot_gc_sweep(gc, units);
        } else if (gc->phase == GC_CLEARING || gc->phase == GC_SIFTING) {
            units = allot_gc_sift(gc, units);
        } else {
            units = allot_gc_mark(gc, units);
        }
        if (units == 0) {
            return;
        }
        units = gc_spend(units, 2);
        gc->phase--;
        gc->next_tie = &gc->ties[gc->phase != GC_CLEARING];
        gc->cycles += gc->phase == GC_IDLE ? 1U : 0U;
        ALLOT_COLLECTOR_WRITE(gc->front.needs_barrier, gc->phase > GC_SWEEPING);
    }
}

ALLOT_FUNCTION bool allot_gc_work(gc_state *gc, uint32_t units)
{
    while (units != 0 && gc_has_chores(gc)) {
        uint32_t spent = GC_UNITS_FOR_A_CHORE;
        if (!allot_gc_finalise_one(gc)) {
            (void)allot_gc_give_back(gc);
            spent = GC_UNITS_TO_GIVE_BACK;
        }
        units = gc_spend(units, spent);
    }
    allot_gc_advance(gc, units, GC_IDLE);
    return gc->phase != GC_IDLE || gc_has_chores(gc);
}

ALLOT_FUNCTION bool allot_collector_step(allot_collector *collector, uint32_t units)
{
    gc_state *const gc = gc_state_of(collector);
    if (gc->debug != NULL) {
        (void)gc->debug->collect(gc);
        return false;
    }
    units = units == 0 ? gc->step_units : units;
    allot_gc_enter(gc);
    if (gc->phase == GC_IDLE && !gc_has_chores(gc)) {
        allot_gc_start_cycle(gc);
        units = gc_spend(units, GC_UNITS_FOR_A_CHORE);
    }
    const bool has_more = allot_gc_work(gc, units);
    allot_gc_leave(gc);
    return has_more;
}

ALLOT_FUNCTION bool allot_collector_background_step(allot_collector *collector, uint32_t units)
{
    gc_state *const gc = gc_state_of(collector);
    const exclusion_key key = exclusion_enter(&gc->guard);
    bool has_more = true;
    if (!(ALLOT_HAS_ATOMICS ? shared_load(NULL, &gc->is_busy) : shared_peek(&gc->is_busy))) {
        // Without a port the exclusion lets its holder in again, as a signal handler might be.
        shared_poke(&gc->is_busy, true);
        gc_order_accesses();
        allot_gc_advance(gc, units == 0 ? gc->step_units : units, GC_IDLE);
        has_more = gc->phase != GC_IDLE;
        gc_order_accesses();
        shared_poke(&gc->is_busy, false);
    }
    exclusion_leave(&gc->guard, key);
    return has_more;
}
