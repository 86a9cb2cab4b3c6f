/// Counting free blocks, for statistics. Slivers are left out, since no request can have one.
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

/// Adds the heap's holes to `*holes`, holding the lock for a few at a time. If the heap changes
/// meanwhile, the count is an estimate. False if a damaged header or footer prevents it.
bool allot_heap_count_holes(allot_heap *heap, hole_tally *holes);

#endif
