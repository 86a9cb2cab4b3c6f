/// What the blocks of some traces may take of a fixed slab's pools and of the heap behind them.
///
/// Realloc can leave a block where it was: a block of the heap that shrinks to a pool's size, or a
/// slot that happens to be aligned as asked. Such a block has a claim on both.
#ifndef ALLOT_TOOL_BOUND_CLAIMS_H
#define ALLOT_TOOL_BOUND_CLAIMS_H

#include "engine/sizing.h"

/// The eighths of a slot that is claimed, or minus those of one that is given up.
typedef int16_t slot_change;

typedef struct claims {
    heap_limits heap;     ///< All 0 if nothing goes to the heap.
    slot_change *changes; ///< In order. Each trace gives up all its slots at its end.
    size_t change_count;
} claims;

/// The pools take requests below `pooled_below` bytes that need no more than the usual alignment.
/// With 0, the heap takes everything. Returns false if memory runs out. Either way, free `changes`.
///
/// Time: linear in the events.
bool claims_measure(trace_group traces, engine_target target, uint32_t pooled_below, claims *found);

#endif
