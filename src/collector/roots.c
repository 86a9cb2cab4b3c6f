// The barrier, and roots and scopes that go away. Whatever loses a pointer that marking has yet to
// read shades its object.
#include "collector/layout.h"

ALLOT_FUNCTION void allot_collector_set_slowly(allot_collector *collector, void *place,
                                               const void *value)
{
    gc_state *const gc = gc_state_of(collector);
    if (gc->debug != NULL && !gc->debug->note_store(gc, place, value)) {
        return;
    }
    allot_collector_pointer *const pointer = place;
    const uintptr_t lost = (uintptr_t)*pointer;
    if (gc_is_object(lost) && gc_is_white(gc, lost)) {
        allot_gc_enter(gc);
        allot_gc_shade(gc, lost);
        allot_gc_leave(gc);
    }
    ALLOT_COLLECTOR_WRITE(*pointer, value);
}

ALLOT_COLD void allot_scope_refuse(allot_collector *collector, allot_scope *scope)
{
    allot_on_fault(ALLOT_FAULT_FOREIGN_POINTER, collector, scope);
}

/// The link in `*list` that leads to `scope`, or else the last.
ALLOT_APART allot_scope **link_to_scope(allot_scope **list, const allot_scope *scope)
{
    while (*list != NULL && *list != scope) {
        list = &(*list)->outer;
    }
    return list;
}

/// Takes the scope at `*link` out of the list that `cursor` goes through.
ALLOT_APART void withdraw_scope(gc_state *gc, allot_scope **link, allot_scope *volatile *cursor)
{
    allot_scope *const scope = *link;
    if (gc->debug != NULL) {
        gc->debug->check_scope(gc, scope);
    }
    allot_gc_enter(gc);
    for (size_t i = 0; gc->phase == GC_MARKING && i < scope->count; i++) {
        allot_gc_shade(gc, (uintptr_t)((allot_collector_pointer *)scope->pointers)[i]);
    }
    if (*cursor == scope) {
        *cursor = scope->outer;
        if (gc->being_read == cursor) {
            gc->being_read = NULL;
            gc->reading.element_pointers = 0;
        }
    }
    *link = scope->outer;
    allot_gc_leave(gc);
}

ALLOT_FUNCTION void allot_scope_close_slowly(allot_collector *collector, allot_scope *scope)
{
    if (*link_to_scope(&collector->scopes, scope) == NULL) {
        allot_scope_refuse(collector, scope);
        return;
    }
    for (const allot_scope *const outer = scope->outer; collector->scopes != outer;) {
        withdraw_scope(gc_state_of(collector), &collector->scopes, &collector->unread_scope);
    }
}

ALLOT_FUNCTION void allot_collector_add_roots(allot_collector *collector, allot_scope *roots,
                                              void *pointers, size_t count)
{
    gc_state *const gc = gc_state_of(collector);
    if (*link_to_scope(&gc->roots, roots) != NULL) {
        allot_scope_refuse(collector, roots);
        return;
    }
    roots->outer = gc->roots;
    roots->pointers = pointers;
    roots->count = count;
    roots->seal = 0;
    gc->roots = roots;
}

ALLOT_FUNCTION void allot_collector_remove_roots(allot_collector *collector, allot_scope *roots)
{
    gc_state *const gc = gc_state_of(collector);
    allot_scope **const link = link_to_scope(&gc->roots, roots);
    if (*link == NULL) {
        allot_scope_refuse(collector, roots);
        return;
    }
    withdraw_scope(gc, link, &gc->unread_roots);
}
