// Weak references and finalisers.
#include "collector/layout.h"

/// Each tie is two units. The lists end in 0.
ALLOT_FUNCTION uint32_t allot_gc_sift(gc_state *gc, uint32_t units)
{
    const uint32_t white = gc_white(gc);
    for (; *gc->next_tie != 0 && units != 0; units = gc_spend(units, 2)) {
        gc_tie *const tie = gc_tie_behind(*gc->next_tie);
        uint32_t colours = ALLOT_COLLECTOR_READ(*gc_header(tie->target - 1U));
        if (gc->phase == GC_CLEARING) {
            colours |= *gc_header((uintptr_t)tie);
        } else {
            allot_gc_shade(gc, (uintptr_t)tie);
        }
        if ((colours & white) == 0) {
            gc->next_tie = &tie->next;
        } else if (gc->phase == GC_CLEARING) {
            *gc->next_tie = tie->next;
            tie->target = 1;
        } else {
            gc_make_due(gc, gc->next_tie);
        }
    }
    return units;
}

ALLOT_FUNCTION bool allot_gc_finalise_one(gc_state *gc)
{
    if (!gc_can_finalise(gc)) {
        return false;
    }
    const gc_tie *const tie = gc->due;
    gc->due = pointer_to(tie->next);
    gc->finalising = tie;
    allot_gc_leave(gc);
    tie->finaliser(&gc->front, pointer_to(tie->target));
    allot_gc_enter(gc);
    gc->finalising = NULL;
    return true;
}

/// A weak reference if `finaliser` is NULL.
ALLOT_APART gc_tie *make_tie(gc_state *gc, void *object, allot_finaliser *finaliser)
{
    allot_scope scope = {.outer = gc->front.scopes, .pointers = &object, .count = 1};
    gc->front.scopes = &scope;
    gc_tie *const tie = allot_gc_obtain(gc, GC_TIE_TYPE, sizeof *tie);
    allot_scope_close_slowly(&gc->front, &scope);
    if (tie == NULL) {
        return NULL;
    }
    tie->target = 1;
    tie->finaliser = finaliser;
    if (gc_is_object((uintptr_t)object)) {
        tie->target += (uintptr_t)object;
        uintptr_t *const list = &gc->ties[finaliser != NULL];
        allot_gc_enter(gc);
        tie->next = *list;
        *list = (uintptr_t)tie + 1U;
        allot_gc_leave(gc);
    }
    return tie;
}

ALLOT_FUNCTION bool allot_collector_finalise(allot_collector *collector, void *object,
                                             allot_finaliser *finaliser)
{
    return gc_is_object((uintptr_t)object) && finaliser != NULL &&
           make_tie(gc_state_of(collector), object, finaliser) != NULL;
}

ALLOT_FUNCTION allot_collector_weak *allot_collector_weaken(allot_collector *collector,
                                                            void *object)
{
    return (allot_collector_weak *)make_tie(gc_state_of(collector), object, NULL);
}

ALLOT_FUNCTION void *allot_collector_read_weak(allot_collector *collector,
                                               const allot_collector_weak *weak)
{
    if (weak == NULL) {
        return NULL;
    }
    gc_state *const gc = gc_state_of(collector);
    allot_gc_enter(gc);
    uintptr_t target = ((const gc_tie *)weak)->target - 1U;
    if (gc->phase == GC_MARKING) {
        allot_gc_shade(gc, target);
    } else if (gc->phase == GC_CLEARING && gc_is_object(target) && gc_is_white(gc, target)) {
        target = 0;
    }
    allot_gc_leave(gc);
    return pointer_to(target);
}
