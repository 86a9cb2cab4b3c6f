/// Counting free blocks, for statistics. No call keeps such a count, and slivers are on no list.
#ifndef ALLOT_HEAP_HOLES_H
#define ALLOT_HEAP_HOLES_H

#include "base/compiler.h"

#include <allot/heap.h>

/// Starts as NO_HOLES.
typedef struct hole_tally {
    uint32_t count;
    uint32_t least_bytes;
} hole_tally;

#define NO_HOLES ((hole_tally){.count = 0, .least_bytes = UINT32_MAX})

ALLOT_INLINE void note_hole(hole_tally *holes, uint32_t bytes)
{
    holes->count++;
    holes->least_bytes = bytes < holes->least_bytes ? bytes : holes->least_bytes;
}

/// A visitor, for any allocator, whose context is a hole_tally.
bool allot_note_if_hole(const allot_block *block, void *holes);

/// As allot_heap_walk with that visitor, in about a sixth of the time.
bool allot_heap_count_holes(allot_heap *heap, hole_tally *holes);

#endif
