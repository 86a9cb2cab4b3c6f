// The debug mode. Every safe point verifies the heap and then collects it.
//
// Each object and scope has a seal: a sum over its pointers, which the barrier keeps up to date, so
// that any store around the barrier shows, whether or not it would have done harm this time. A seal
// is odd, so marking passes over it, or 0 until the first safe point.
//
// An object that dies is filled and kept for a while as a ghost, so that a stale pointer leads to
// that and not to a new object. A ghost's seal counts its age.
#include "collector/layout.h"

#include <allot/guard.h>

enum {
    GHOST_TYPE = 0xFF,
    GHOST_SAFE_POINTS = 32
};

typedef struct gc_finding {
    allot_fault fault;
    const void *pointer;
} gc_finding;

/// The pointers of an object or a scope.
typedef struct gc_holder {
    uintptr_t start;
    size_t bytes;
    const allot_collector_type *type;
    uintptr_t *seal;
} gc_holder;

ALLOT_INLINE uintptr_t seal_term(uintptr_t place, const void *value)
{
    // A product, so that swapping two pointers changes the sum.
    return (uintptr_t)value * ((place * 0x9E3779B1U) >> 3 | 1U) * 2U;
}

ALLOT_STEP gc_holder scope_as_holder(allot_scope *scope)
{
    static const allot_collector_type type = {.element_bytes = GC_WORD_BYTES,
                                              .element_pointers = 1};
    return (gc_holder){(uintptr_t)scope->pointers, scope->count * GC_WORD_BYTES, &type,
                       &scope->seal};
}

ALLOT_STEP gc_holder object_as_holder(const gc_state *gc, uintptr_t object)
{
    const uint32_t header = *gc_header(object);
    const size_t words =
        (gc_chunk_of(object, header)->slot_bytes - GC_HEADER_BYTES) / GC_WORD_BYTES;
    const size_t bytes = (words - 1U) * GC_WORD_BYTES;
    return (gc_holder){object, bytes, gc_type_of(gc, header), pointer_to(object + bytes)};
}

ALLOT_APART bool holds_pointer_at(const gc_holder *holder, size_t offset)
{
    const allot_collector_type *const type = holder->type;
    uint32_t pointers = type->pointers;
    if (offset >= holder->bytes) {
        return false;
    }
    if (type->element_pointers != 0 && offset >= type->bytes) {
        pointers = type->element_pointers;
        offset = (offset - type->bytes) % type->element_bytes;
    }
    return offset / GC_WORD_BYTES < 32U && (pointers >> offset / GC_WORD_BYTES & 1U) != 0;
}

/// The object or free slot in which `address` lies, or 0.
ALLOT_APART uintptr_t slot_around(const gc_state *gc, uintptr_t address)
{
    for (const gc_chunk *chunk = gc->chunks; chunk != NULL; chunk = chunk->next) {
        if (address >= gc_first_object(chunk) && address < gc_objects_end(chunk)) {
            return address - (address - gc_first_object(chunk)) % chunk->slot_bytes;
        }
    }
    return 0;
}

ALLOT_STEP bool is_ghost(uintptr_t slot)
{
    return allot_collector_type_of(pointer_to(slot)) == GHOST_TYPE;
}

ALLOT_STEP bool has_been_collected(uintptr_t slot)
{
    return (*gc_header(slot) & GC_COLOURS) == 0 || is_ghost(slot);
}

ALLOT_APART allot_fault judge_value(const gc_state *gc, const void *value)
{
    if (!gc_is_object((uintptr_t)value)) {
        return ALLOT_FAULT_NONE;
    }
    if (slot_around(gc, (uintptr_t)value) != (uintptr_t)value) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    return has_been_collected((uintptr_t)value) ? ALLOT_FAULT_MISSING_ROOT : ALLOT_FAULT_NONE;
}

/// Verifies `holder` and seals it. The barrier has seen the values in one whose seal is right.
ALLOT_APART gc_finding verify_holder(const gc_state *gc, gc_holder holder)
{
    const uintptr_t before = *holder.seal;
    uintptr_t sum = 1;
    for (size_t offset = 0; offset < holder.bytes; offset += GC_WORD_BYTES) {
        if (!holds_pointer_at(&holder, offset)) {
            continue;
        }
        const void *const value = *gc_pointer_at(holder.start + offset);
        const allot_fault fault = before == 0 ? judge_value(gc, value) : ALLOT_FAULT_NONE;
        if (fault != ALLOT_FAULT_NONE) {
            return (gc_finding){fault, value};
        }
        sum += seal_term(holder.start + offset, value);
    }
    if (before != 0 && before != sum) {
        *holder.seal = 0; // It is reported once, and its values are judged next time.
        return (gc_finding){ALLOT_FAULT_MISSING_BARRIER, pointer_to(holder.start)};
    }
    *holder.seal = sum;
    return (gc_finding){ALLOT_FAULT_NONE, NULL};
}

ALLOT_APART gc_finding verify_slot(const gc_state *gc, uintptr_t slot)
{
    gc_finding finding = {ALLOT_FAULT_NONE, pointer_to(slot)};
    if (is_ghost(slot)) {
        unsigned char *const fill = pointer_to(slot);
        for (size_t i = object_as_holder(gc, slot).bytes; i-- > 0;) {
            finding.fault = fill[i] != ALLOT_FILL_FREED ? ALLOT_FAULT_MISSING_ROOT : finding.fault;
            fill[i] = ALLOT_FILL_FREED;
        }
    } else if (!has_been_collected(slot) &&
               allot_collector_type_of(pointer_to(slot)) != GC_TIE_TYPE) {
        finding = verify_holder(gc, object_as_holder(gc, slot));
    }
    return finding;
}

/// A scope that is opened twice makes a loop of the list, in which a faster walk laps a slower.
ALLOT_APART gc_finding verify_nesting(const gc_state *gc)
{
    const allot_scope *slow = gc->front.scopes;
    for (const allot_scope *fast = slow; fast != NULL && fast->outer != NULL;) {
        fast = fast->outer->outer;
        slow = slow->outer;
        if (fast == slow) {
            return (gc_finding){ALLOT_FAULT_FOREIGN_POINTER, slow};
        }
    }
    return (gc_finding){ALLOT_FAULT_NONE, NULL};
}

ALLOT_APART gc_finding verify_everything(const gc_state *gc)
{
    gc_finding finding = verify_nesting(gc);
    allot_scope *const lists[] = {gc->front.scopes, gc->roots};
    for (size_t i = 0; i < 2; i++) {
        for (allot_scope *scope = lists[i]; scope != NULL && !finding.fault; scope = scope->outer) {
            finding = verify_holder(gc, scope_as_holder(scope));
        }
    }
    for (const gc_chunk *chunk = gc->chunks; chunk != NULL; chunk = chunk->next) {
        for (uintptr_t slot = gc_first_object(chunk);
             slot != gc_objects_end(chunk) && !finding.fault; slot += chunk->slot_bytes) {
            finding = verify_slot(gc, slot);
        }
    }
    return finding;
}

/// Between marking and sweeping: keeps the dead as ghosts, until they are old.
ALLOT_APART void keep_ghosts(const gc_state *gc)
{
    for (gc_chunk *chunk = gc->unswept; chunk != NULL; chunk = chunk->next) {
        for (uintptr_t slot = gc_first_object(chunk); slot != gc_objects_end(chunk);
             slot += chunk->slot_bytes) {
            if (!gc_is_white(gc, slot)) {
                continue;
            }
            const gc_holder holder = object_as_holder(gc, slot);
            if (!is_ghost(slot)) {
                ALLOT_MEMSET(pointer_to(slot), ALLOT_FILL_FREED, holder.bytes);
                *gc_header(slot) |= GHOST_TYPE << ALLOT_COLLECTOR_TYPE_SHIFT;
                *holder.seal = 0;
            }
            if (++*holder.seal <= GHOST_SAFE_POINTS) {
                *gc_header(slot) ^= GC_COLOURS;
                chunk->marked++;
            }
        }
    }
}

ALLOT_STEP bool passes(gc_state *gc, gc_finding finding)
{
    if (finding.fault != ALLOT_FAULT_NONE) {
        allot_on_fault(finding.fault, gc, finding.pointer);
    }
    return finding.fault == ALLOT_FAULT_NONE;
}

ALLOT_APART bool verify_and_collect(gc_state *gc, bool frees_at_once)
{
    if (!passes(gc, verify_everything(gc))) {
        return false;
    }
    gc->never_stalls = false; // Only a stall frees the ghosts, and every safe point is as long.
    allot_gc_enter(gc);
    if (frees_at_once) {
        allot_gc_run_cycle(gc);
    } else {
        allot_gc_start_cycle(gc);
        allot_gc_advance(gc, UINT32_MAX, GC_SWEEPING);
        keep_ghosts(gc);
        allot_gc_advance(gc, UINT32_MAX, GC_IDLE);
    }
    // These send every store, and the closing of every sealed scope, down the slow path.
    gc->front.needs_barrier = true;
    gc->front.unread_scope = gc->front.scopes;
    (void)allot_gc_work(gc, UINT32_MAX);
    allot_gc_leave(gc);
    return true;
}

ALLOT_FUNCTION static bool debug_collect(gc_state *gc)
{
    return verify_and_collect(gc, false);
}

ALLOT_FUNCTION static void debug_collect_all(gc_state *gc)
{
    if (verify_and_collect(gc, true)) {
        (void)verify_and_collect(gc, true);
    }
}

ALLOT_APART gc_finding note_store_in(gc_holder holder, void *place, const void *value)
{
    if (!holds_pointer_at(&holder, (uintptr_t)place - holder.start)) {
        return (gc_finding){ALLOT_FAULT_FOREIGN_POINTER, place};
    }
    if (*holder.seal != 0) {
        *holder.seal += seal_term((uintptr_t)place, value) -
                        seal_term((uintptr_t)place, *gc_pointer_at((uintptr_t)place));
    }
    return (gc_finding){ALLOT_FAULT_NONE, NULL};
}

ALLOT_FUNCTION static bool debug_note_store(gc_state *gc, void *place, const void *value)
{
    if (!passes(gc, verify_nesting(gc)) ||
        !passes(gc, (gc_finding){judge_value(gc, value), value})) {
        return false;
    }
    // Scopes may overlap, so each is tried.
    gc_finding finding = {ALLOT_FAULT_FOREIGN_POINTER, place};
    allot_scope *const lists[] = {gc->front.scopes, gc->roots};
    for (size_t i = 0; i < 2; i++) {
        for (allot_scope *scope = lists[i]; scope != NULL; scope = scope->outer) {
            if (note_store_in(scope_as_holder(scope), place, value).fault == ALLOT_FAULT_NONE) {
                finding.fault = ALLOT_FAULT_NONE;
            }
        }
    }
    const uintptr_t slot = slot_around(gc, (uintptr_t)place);
    if (slot != 0) {
        finding = has_been_collected(slot)
                      ? (gc_finding){ALLOT_FAULT_MISSING_ROOT, pointer_to(slot)}
                      : note_store_in(object_as_holder(gc, slot), place, value);
    }
    return passes(gc, finding);
}

ALLOT_FUNCTION static void debug_check_scope(gc_state *gc, allot_scope *scope)
{
    if (scope->seal != 0) {
        (void)passes(gc, verify_holder(gc, scope_as_holder(scope)));
    }
}

ALLOT_FUNCTION const struct allot_collector_debugger *allot_collector_debug_mode(void)
{
    static const struct allot_collector_debugger debugger = {debug_collect, debug_collect_all,
                                                             debug_note_store, debug_check_scope};
    return &debugger;
}
