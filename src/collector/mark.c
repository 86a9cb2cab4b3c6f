// Marking. Reading a pointer is a unit, and so is taking up an object or a scope.
#include "collector/layout.h"

/// How many pointers wait for their objects to reach the cache.
#define PREFETCHED_POINTERS (GC_HAS_CACHES ? 16U : 1U)

/// Objects this near to each other are taken to have been allocated in a run, which marking is
/// going through in one direction or the other. It does not wait for them, but fetches ahead.
#define NEAR_BYTES ((uintptr_t)65536)
#define AHEAD_BYTES 4096U

ALLOT_INLINE void gc_prefetch(uintptr_t object)
{
#if ALLOT_PLAIN_C
    (void)object;
#else
    __builtin_prefetch(pointer_to(object - GC_HEADER_BYTES), 1);
#endif
}

/// Returns the stack's new depth.
ALLOT_INLINE size_t shade_object(gc_state *gc, uintptr_t object, uint32_t white, size_t depth)
{
    uint32_t header = ALLOT_COLLECTOR_READ(*gc_header(object));
    if ((header & white) == 0) {
        return depth;
    }
    gc_chunk *const chunk = gc_chunk_of(object, header);
    chunk->marked++;
    header ^= GC_COLOURS;
    if (GC_HAS_CACHES && depth < GC_STACK_OBJECTS) {
        gc->stack[depth++] = object;
    } else {
        const uint32_t link = chunk->first_grey;
        if (link == 0) {
            chunk->next_grey = gc->grey;
            gc->grey = chunk;
        }
        chunk->first_grey = (uint16_t)(header >> GC_OFFSET_SHIFT);
        header = (header & ~((uint32_t)GC_LINK_MASK << GC_LINK_SHIFT)) | link << GC_LINK_SHIFT;
    }
    ALLOT_COLLECTOR_WRITE(*gc_header(object), header);
    return depth;
}

ALLOT_FUNCTION void allot_gc_shade(gc_state *gc, uintptr_t value)
{
    if (gc_is_object(value)) {
        const size_t depth = shade_object(gc, value, gc_white(gc), gc->stack_depth);
        if (GC_HAS_CACHES) {
            gc->stack_depth = depth;
        }
    }
}

ALLOT_INLINE uintptr_t take_listed_grey(gc_state *gc)
{
    gc_chunk *const chunk = gc->grey;
    const uintptr_t object = (uintptr_t)chunk + (uintptr_t)chunk->first_grey * 4U;
    const uint32_t link = *gc_header(object) >> GC_LINK_SHIFT & GC_LINK_MASK;
    chunk->first_grey = (uint16_t)link;
    if (link == 0) {
        gc->grey = chunk->next_grey;
    } else if (GC_HAS_CACHES) {
        gc_prefetch((uintptr_t)chunk + (uintptr_t)link * 4U);
    }
    return object;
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

/// What a step of marking keeps in registers, and the pointers that it has yet to shade.
typedef struct gc_marker {
    uint32_t white;
    uint32_t added;
    uint32_t taken;
    size_t depth;
    uintptr_t *waiting;
} gc_marker;

ALLOT_INLINE void shade_oldest(gc_state *gc, gc_marker *marker)
{
    marker->depth = shade_object(gc, marker->waiting[marker->taken++ % PREFETCHED_POINTERS],
                                 marker->white, marker->depth);
}

/// Reads the lowest of `pointers`, and returns the rest.
ALLOT_INLINE uint32_t follow_pointer(gc_state *gc, gc_marker *marker, uintptr_t base,
                                     uint32_t pointers)
{
    const uintptr_t place = base + (uintptr_t)trailing_zeros(pointers) * GC_WORD_BYTES;
    const uintptr_t value = (uintptr_t)ALLOT_COLLECTOR_READ(*gc_pointer_at(place));
    if (GC_HAS_CACHES && !gc_is_object(value)) {
        return pointers & (pointers - 1U);
    }
    if (!GC_HAS_CACHES) {
        allot_gc_shade(gc, value);
    } else if (value - base + NEAR_BYTES < 2U * NEAR_BYTES) {
        gc_prefetch(value - AHEAD_BYTES);
        gc_prefetch(value + AHEAD_BYTES);
        marker->depth = shade_object(gc, value, marker->white, marker->depth);
    } else {
        gc_prefetch(value);
        if (marker->added - marker->taken == PREFETCHED_POINTERS) {
            shade_oldest(gc, marker);
        }
        marker->waiting[marker->added++ % PREFETCHED_POINTERS] = value;
    }
    return pointers & (pointers - 1U);
}

/// Reads whole objects from the stack, while there are units for any and they have no elements.
ALLOT_INLINE uint32_t mark_plain_objects(gc_state *gc, gc_marker *marker, uint32_t units)
{
    while (marker->depth != 0 && units > 33U) {
        const uintptr_t object = gc->stack[marker->depth - 1U];
        const allot_collector_type *const type = gc_type_of(gc, *gc_header(object));
        if (ALLOT_UNLIKELY(type->element_pointers != 0)) {
            break;
        }
        marker->depth--;
        units--;
        for (uint32_t pointers = type->pointers; pointers != 0; units--) {
            pointers = follow_pointer(gc, marker, object, pointers);
        }
    }
    return units;
}

ALLOT_FUNCTION uint32_t allot_gc_mark(gc_state *gc, uint32_t units)
{
    gc_reading *const reading = &gc->reading;
    uintptr_t waiting[PREFETCHED_POINTERS] = {0};
    gc_marker marker = {.white = gc_white(gc), .depth = gc->stack_depth, .waiting = waiting};
    uintptr_t base = reading->base;
    uint32_t pointers = reading->pointers;
    while (units != 0) {
        if (pointers != 0) {
            pointers = follow_pointer(gc, &marker, base, pointers);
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
        units = GC_HAS_CACHES ? mark_plain_objects(gc, &marker, units) : units;
        const bool is_stacked = GC_HAS_CACHES && marker.depth != 0;
        if (is_stacked || gc->grey != NULL) {
            base = is_stacked ? gc->stack[--marker.depth] : take_listed_grey(gc);
            pointers = open_object(gc, base, reading);
            units--;
        } else if (GC_HAS_CACHES && marker.added != marker.taken) {
            shade_oldest(gc, &marker);
        } else if (open_scope(gc)) {
            units--;
        } else {
            break;
        }
    }
    while (GC_HAS_CACHES && marker.added != marker.taken) {
        shade_oldest(gc, &marker);
    }
    reading->base = base;
    reading->pointers = pointers;
    if (GC_HAS_CACHES) {
        gc->stack_depth = marker.depth;
    }
    return units;
}
