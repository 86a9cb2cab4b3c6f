/// Every allocator on one trace: the RAM that each needs, and where it goes. Prints nothing.
#ifndef ALLOT_TOOL_COMPARE_COMPARISON_H
#define ALLOT_TOOL_COMPARE_COMPARISON_H

#include "engine/sizing.h"

enum {
    COMPARISON_ROWS = ALLOCATOR_BITMAP + 1
};

/// The four parts add up to ram_bytes. They are taken at the peak of requests, in that much RAM.
typedef struct comparison_row {
    allocator_setup setup;
    replay_status status; ///< The rest is 0 unless this is REPLAY_SERVED.
    size_t heap_bytes;    ///< The size to replay with.
    size_t ram_bytes;     ///< With planned pools.
    size_t requested_bytes;
    size_t header_bytes; ///< With the allocator's own state.
    size_t padding_bytes;
    size_t hole_bytes; ///< With free slots, and what an arena has not taken back.
    size_t longest_search;
} comparison_row;

/// It points into itself, so it is not to be copied.
typedef struct comparison {
    const trace_log *trace;
    comparison_row rows[COMPARISON_ROWS]; ///< By allocator_id.
    pool_table pools;
    bool is_plan_given;
    uint64_t recorded_bytes; ///< From the lowest block to the highest on a 32-bit target, or 0.
    double pooled_share;     ///< Of the requests, from 0 to 1.
} comparison;

/// `setup` gives the target and, if its kind is the planned one, the pools. Otherwise they are
/// planned from this trace.
void comparison_run(replayer *runner, const trace_log *trace, const allocator_setup *setup,
                    comparison *result);

#endif
