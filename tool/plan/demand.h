/// What some traces ask for, size by size, boiled down to a summary whose own size is bounded.
#ifndef ALLOT_TOOL_PLAN_DEMAND_H
#define ALLOT_TOOL_PLAN_DEMAND_H

#include "engine/sizing.h"

enum {
    DEMAND_MAX_BANDS = 64
};

/// A quantity for each band, summed from the first: bands i to j - 1 have `below[j] - below[i]`.
typedef struct band_sums {
    uint32_t below[DEMAND_MAX_BANDS + 1];
} band_sums;

/// A request that a pool could serve, picked at random.
typedef struct demand_sample {
    uint32_t band;
    band_sums live_blocks; ///< With this one.
} demand_sample;

/// The fullest moment of a stretch of a trace. Bytes are as the heap would take them.
typedef struct demand_moment {
    uint32_t all_bytes;
    band_sums live_blocks;
    band_sums live_bytes;
} demand_moment;

/// Sizes are cut into bands, at the commonest and at intervals. A pool serves neighbouring bands.
typedef struct demand {
    uint32_t step_bytes;  ///< Every slot is a multiple of this.
    uint32_t guard_bytes; ///< Added to every block.
    size_t band_count;
    uint32_t slot_bytes[DEMAND_MAX_BANDS];  ///< Rising: what holds any request of the band,
    uint32_t floor_bytes[DEMAND_MAX_BANDS]; ///< and the largest slot that holds none.
    demand_sample *samples;
    size_t sample_count;
    double sample_share; ///< The share of all requests that one sample stands for.
    demand_moment *moments;
    size_t moment_count;
} demand;

/// The heap must be able to serve the traces. Release the result.
///
/// Time: linear in the events.
demand demand_measure(trace_group traces, engine_target target);

void demand_release(demand *summary);

#endif
