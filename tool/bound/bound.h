/// Memory in which no order of calls within some limits can fail. Prints nothing.
/// docs/bounds.md has the proofs.
#ifndef ALLOT_TOOL_BOUND_BOUND_H
#define ALLOT_TOOL_BOUND_BOUND_H

#include "bound/limits.h"
#include "engine/sizing.h"

/// A fixed slab, and a heap for what it has no row for.
typedef struct bound_plan {
    pool_table pools;    ///< At least one row, whose count may be 0.
    size_t pool_bytes;   ///< 0 if that is more than a slab can have.
    heap_limits heap;    ///< All 0 if nothing goes to the heap.
    uint64_t heap_bytes; ///< May be ALLOT_NO_BOUND.
} bound_plan;

typedef struct bounds {
    engine_target target;
    heap_limits totals;  ///< None is ALLOT_UNLIMITED. The alignment is 0 unless it is unusual.
    uint64_t heap_bytes; ///< For the heap alone, as a plan's.
    uint32_t steps;      ///< For allot_heap_step_up. 0 unless they give a lower bound that fits.
    uint64_t stepped_bytes;
    bound_plan by_totals; ///< Needs nothing but the totals to hold.
    bool has_classes;
    bound_plan by_class; ///< Needs the count of each class to hold, and its heap's limits.
} bounds;

// These return false if memory runs out.

/// The limits allow a block, and settle how many and how large.
bool bounds_of_limits(const typed_limits *limits, engine_target target, bounds *found);

/// Each peak of bytes or blocks is raised by the margin. Sizes are not.
bool bounds_of_traces(trace_group traces, uint32_t margin_percent, engine_target target,
                      bounds *found);

static inline bool bound_heap_fits(uint64_t heap_bytes)
{
    return heap_bytes <= ALLOT_HEAP_MAX_BYTES;
}

static inline bool bound_plan_fits(const bound_plan *plan)
{
    return plan->pool_bytes != 0 && bound_heap_fits(plan->heap_bytes);
}

/// For a plan that fits.
static inline uint64_t bound_plan_bytes(const bound_plan *plan)
{
    return plan->pool_bytes + plan->heap_bytes;
}

/// The plan that uses all that is known.
static inline const bound_plan *bounds_plan(const bounds *found)
{
    return found->has_classes ? &found->by_class : &found->by_totals;
}

// What two other allocators publish for themselves, given the same peak of requested bytes.

/// 2 M (1 + ceil(log2 n)), for a peak of M bytes and requests of up to n.
uint64_t bound_of_o1heap(heap_limits totals);

/// M (1 + log2(n) / 2) - n + 1, in units of the least block, which has 8 bytes or more.
uint64_t bound_of_sqlite(heap_limits totals);

#endif
