/// Chooses pools for the hot sizes of some traces, and says how much they are used. Prints nothing.
#ifndef ALLOT_TOOL_PLAN_PLANNER_H
#define ALLOT_TOOL_PLAN_PLANNER_H

#include "engine/sizing.h"

#define PLAN_DEFAULT_EXTRA_PERCENT 10U

/// Sets `pools` to a table that serves as many requests as it can, while the pools and their
/// smallest heap take at most `ram_bytes`. If none does, its one row leaves everything to the heap.
/// The heap alone must be able to serve the traces. Returns what sizing_smallest finds for them.
///
/// Time: typically 40 replays of each trace.
sizing planner_choose(replayer *runner, trace_group traces, const allocator_setup *setup,
                      size_t ram_bytes, pool_table *pools);

/// The RAM for a plan, given what the heap alone needs.
static inline size_t planner_budget(size_t heap_alone_bytes, uint32_t extra_percent)
{
    return heap_alone_bytes + heap_alone_bytes * extra_percent / 100;
}

typedef struct row_usage {
    uint64_t requests;   ///< Allocs and reallocs that got a slot.
    uint32_t peak_slots; ///< The most in use at once.
} row_usage;

typedef struct plan_usage {
    row_usage rows[ALLOT_SLAB_MAX_ROWS];
    uint64_t pooled_requests;
    uint64_t requests;
} plan_usage;

/// Replays the traces on the planned pools of `setup`, with a heap that serves them.
plan_usage planner_measure(replayer *runner, trace_group traces, const allocator_setup *setup,
                           size_t heap_bytes);

/// The share of the requests that the pools serve, from 0 to 1.
static inline double plan_share(const plan_usage *usage)
{
    return usage->requests == 0 ? 0 : (double)usage->pooled_requests / (double)usage->requests;
}

#endif
