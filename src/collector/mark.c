// Marking. Reading a pointer is a unit, and so is taking up an object or a scope.
#include "collector/lookahead.h"

ALLOT_FUNCTION void allot_gc_shade(gc_state *gc, uintptr_t value)
{
    if (gc_is_object(value)) {
        gc_shade_object(gc, value);
    }
}

/// Returns the pointers of the fixed part, and sets `*reading` for any elements.
ALLOT_INLINE uint32_t open_object(const gc_state *gc, uintptr_t object, gc_reading *reading)
{
    const uint32_t header = *gc_header(object);
    const allot_collector_type *const type = gc_type_of(gc, header);
    if (ALLOT_UNLIKELY(type->element_pointers != 0)) {
        reading->element_pointers = type->element_pointers;
        reading->element_bytes = type->element_bytes;
        reading->element = object + type->bytes;
        reading->end = object + gc_chunk_of(object, header)->slot_bytes - GC_HEADER_BYTES;
    }
    return type->pointers;
}

/// A cursor passes a scope only once it has been read, since until then closing it must take the
/// slow path.
ALLOT_INLINE void end_elements(gc_state *gc)
{
    gc->reading.element_pointers = 0;
    if (gc->being_read != NULL) {
        ALLOT_COLLECTOR_WRITE(*gc->being_read, (*gc->being_read)->outer);
        gc->being_read = NULL;
    }
}

/// Takes up the next scope or set of roots. False if there is none.
ALLOT_INLINE bool open_scope(gc_state *gc)
{
    allot_scope *volatile *const cursor =
        gc->front.unread_scope != NULL ? &gc->front.unread_scope : &gc->unread_roots;
    const allot_scope *const scope = *cursor;
    if (scope == NULL) {
        return false;
    }
    gc->being_read = cursor;
    gc->reading.element_pointers = 1;
    gc->reading.element_bytes = GC_WORD_BYTES;
    gc->reading.element = (uintptr_t)scope->pointers;
    gc->reading.end = gc->reading.element + scope->count * GC_WORD_BYTES;
    return true;
}

ALLOT_FUNCTION uint32_t allot_gc_mark(gc_state *gc, uint32_t units)
{
    gc_reading *const reading = &gc->reading;
    uintptr_t base = reading->base;
    uint32_t pointers = reading->pointers;
    while (units != 0) {
        if (pointers != 0) {
            const uintptr_t value = gc_read_lowest(base, pointers);
            if (GC_HAS_CACHES) {
                gc_shade_later(gc, value);
            } else {
                allot_gc_shade(gc, value);
            }
            pointers &= pointers - 1U;
            units--;
            continue;
        }
        if (ALLOT_UNLIKELY(reading->element_pointers != 0)) {
            base = reading->element;
            reading->element = base + reading->element_bytes;
            if (reading->end - base < reading->element_bytes) {
                end_elements(gc);
            }
            pointers = reading->element_pointers;
            continue;
        }
        units = GC_HAS_CACHES ? gc_mark_plain_objects(gc, units) : units;
        if (GC_HAS_CACHES && units == 0) {
            break;
        }
        if (gc->grey != NULL) {
            base = gc_take_grey(gc);
            pointers = open_object(gc, base, reading);
        } else if (!open_scope(gc)) {
            break;
        }
        units--;
    }
    reading->base = base;
    reading->pointers = pointers;
    return units;
}
