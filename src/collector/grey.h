/// Grey objects: those that are marked, and whose pointers have yet to be read.
#ifndef ALLOT_COLLECTOR_GREY_H
#define ALLOT_COLLECTOR_GREY_H

#include "collector/layout.h"

/// Makes `object` grey if it is white.
ALLOT_INLINE void gc_shade_object(gc_state *gc, uintptr_t object)
{
    const uint32_t header = ALLOT_COLLECTOR_READ(*gc_header(object));
    if ((header & gc_white(gc)) == 0) {
        return;
    }
    gc_chunk *const chunk = gc_chunk_of(object, header);
    const uint32_t link = chunk->first_grey;
    if (link == 0) {
        chunk->next_grey = gc->grey;
        gc->grey = chunk;
    }
    chunk->marked++;
    chunk->first_grey = (uint16_t)(header >> GC_OFFSET_SHIFT);
    const uint32_t unlinked = (header ^ GC_COLOURS) & ~((uint32_t)GC_LINK_MASK << GC_LINK_SHIFT);
    ALLOT_COLLECTOR_WRITE(*gc_header(object), unlinked | link << GC_LINK_SHIFT);
}

/// There must be one.
ALLOT_INLINE uintptr_t gc_first_grey(const gc_state *gc)
{
    return (uintptr_t)gc->grey + (uintptr_t)gc->grey->first_grey * 4U;
}

ALLOT_INLINE uintptr_t gc_take_grey(gc_state *gc)
{
    gc_chunk *const chunk = gc->grey;
    const uintptr_t object = gc_first_grey(gc);
    const uint32_t link = *gc_header(object) >> GC_LINK_SHIFT & GC_LINK_MASK;
    chunk->first_grey = (uint16_t)link;
    if (link == 0) {
        gc->grey = chunk->next_grey;
    } else {
        gc_prefetch((uintptr_t)chunk + (uintptr_t)link * 4U);
    }
    return object;
}

/// The word at `base` that the lowest bit of `pointers` stands for.
ALLOT_INLINE uintptr_t gc_read_lowest(uintptr_t base, uint32_t pointers)
{
    const uintptr_t place = base + (uintptr_t)trailing_zeros(pointers) * GC_WORD_BYTES;
    return (uintptr_t)ALLOT_COLLECTOR_READ(*gc_pointer_at(place));
}

#endif
