/// Marking where there are caches to miss.
///
/// A pointer is not followed when it is read. It waits in a queue while its object is fetched, and
/// then on a stack, so that the object is marked and read in one visit. What the stack has no room
/// for becomes grey. Both last from step to step, and are empty when marking ends.
///
/// After a run of objects in one chunk, marking is likely to be in a tree or a list, retracing the
/// order of allocation. Pointers then skip the queue, and memory is fetched ahead both ways.
#ifndef ALLOT_COLLECTOR_LOOKAHEAD_H
#define ALLOT_COLLECTOR_LOOKAHEAD_H

#include "collector/grey.h"

enum {
    GC_RUN_OBJECTS = 12,
    GC_FETCHED_BYTES = 32,
    GC_NEAR_BYTES = 512, ///< An object this near is not worth a wait.
    GC_AHEAD_BYTES = 4096,
    GC_TYPE_AND_COLOUR = (1 << GC_LINK_SHIFT) - 1,
};

/// What a step keeps in registers.
typedef struct gc_marker {
    gc_cursors at;
    uint32_t kind; ///< The type and colour of the last white object, which `pointers` is for.
    uint32_t pointers;
    gc_chunk *chunk; ///< That object's, which is owed `marked`.
    uint32_t marked;
} gc_marker;

/// Puts `object` into the queue. Returns the one that this pushes out, or 0.
ALLOT_INLINE uintptr_t gc_enqueue(gc_state *gc, gc_cursors *at, uintptr_t object)
{
    gc_prefetch(object - GC_HEADER_BYTES);
    gc_prefetch(object + GC_FETCHED_BYTES);
    uintptr_t *const place = &gc->queue[at->added++ % GC_QUEUE_OBJECTS];
    const uintptr_t oldest = *place;
    *place = object;
    if (at->added - at->taken <= GC_QUEUE_OBJECTS) {
        return 0;
    }
    at->taken++;
    return oldest;
}

ALLOT_INLINE void gc_shade_later(gc_state *gc, uintptr_t value)
{
    if (gc_is_object(value)) {
        allot_gc_shade(gc, gc_enqueue(gc, &gc->cursors, value));
    }
}

ALLOT_INLINE void settle_marks(gc_marker *marker)
{
    if (marker->chunk != NULL) {
        marker->chunk->marked = (uint16_t)(marker->chunk->marked + marker->marked);
        marker->marked = 0;
    }
}

/// Marks `object`, and returns whether the caller is to read it. One with elements becomes grey.
ALLOT_INLINE bool claim_object(gc_state *gc, gc_marker *marker, uintptr_t object)
{
    const uint32_t header = ALLOT_COLLECTOR_READ(*gc_header(object));
    if ((header & GC_TYPE_AND_COLOUR) != marker->kind) {
        if ((header & gc_white(gc)) == 0) {
            return false;
        }
        const allot_collector_type *const type = gc_type_of(gc, header);
        if (type->element_pointers != 0) {
            allot_gc_shade(gc, object);
            return false;
        }
        marker->kind = header & GC_TYPE_AND_COLOUR;
        marker->pointers = type->pointers;
    }
    ALLOT_COLLECTOR_WRITE(*gc_header(object), header ^ GC_COLOURS);
    gc_chunk *const chunk = gc_chunk_of(object, header);
    if (chunk != marker->chunk) {
        settle_marks(marker);
        marker->chunk = chunk;
        marker->at.run /= 2U;
        gc_prefetch((uintptr_t)&chunk->marked);
    }
    marker->marked++;
    marker->at.run++;
    return true;
}

/// Returns the units that it took.
ALLOT_INLINE uint32_t read_object(gc_state *gc, gc_marker *marker, uintptr_t object,
                                  uint32_t pointers)
{
    gc_cursors *const at = &marker->at;
    uintptr_t near_bytes = GC_NEAR_BYTES;
    if (at->run >= GC_RUN_OBJECTS) {
        near_bytes = UINTPTR_MAX / 2U;
        gc_prefetch(object - GC_AHEAD_BYTES);
        gc_prefetch(object + GC_AHEAD_BYTES);
    }
    uint32_t units = 1;
    for (; pointers != 0; pointers &= pointers - 1U, units++) {
        uintptr_t value = gc_read_lowest(object, pointers);
        if (!gc_is_object(value) || (value - object + near_bytes >= 2U * near_bytes &&
                                     (value = gc_enqueue(gc, at, value)) == 0)) {
            continue;
        }
        if (ALLOT_LIKELY(at->depth != GC_STACK_OBJECTS)) {
            gc->stack[at->depth++] = value;
        } else {
            gc_shade_object(gc, value);
        }
    }
    return units;
}

/// Reads whole objects, so it may exceed `units` by those of one. If any are left, either the first
/// grey object has elements, or nothing is grey or waiting.
ALLOT_APART uint32_t gc_mark_plain_objects(gc_state *gc, uint32_t units)
{
    gc_marker marker = {.at = gc->cursors};
    gc_cursors *const at = &marker.at;
    size_t spent = 0;
    while (spent < units) {
        if (ALLOT_LIKELY(at->depth != 0)) {
            const uintptr_t object = gc->stack[--at->depth];
            if (claim_object(gc, &marker, object)) {
                spent += read_object(gc, &marker, object, marker.pointers);
            }
        } else if (gc->grey != NULL) {
            const allot_collector_type *const type = gc_type_of(gc, *gc_header(gc_first_grey(gc)));
            if (type->element_pointers != 0) {
                break;
            }
            spent += read_object(gc, &marker, gc_take_grey(gc), type->pointers);
        } else if (at->taken != at->added) {
            gc->stack[at->depth++] = gc->queue[at->taken++ % GC_QUEUE_OBJECTS];
        } else {
            break;
        }
    }
    settle_marks(&marker);
    gc->cursors = *at;
    return spent < units ? units - (uint32_t)spent : 0;
}

#endif
