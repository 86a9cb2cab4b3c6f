#include "bound/steps.h"

enum {
    LEAST_STEP_BYTES = 16, ///< A smaller hole is on no list.
    /// Every choice is tried among this many powers of two below the greatest step.
    MOST_DOUBLINGS = 16,
};

/// 0 if there is none.
static uint32_t greatest_of(uint32_t steps)
{
    return steps == 0 ? 0 : UINT32_C(1) << (31 - __builtin_clz(steps));
}

uint64_t steps_room(heap_limits totals, uint32_t steps)
{
    uint64_t room = 0;
    uint64_t pieces = 0;
    uint32_t above = 0;
    for (uint32_t step = greatest_of(steps); step != 0 && room <= UINT32_MAX;) {
        const uint32_t below = greatest_of(steps & (step - 1));
        const uint64_t least_request =
            greater_of(totals.smallest, below == 0 ? 0 : below - ENGINE_HEAP_HEADER_BYTES + 1);
        const uint64_t live = least_request == 0
                                  ? totals.blocks
                                  : lesser_of(totals.blocks, totals.peak_bytes / least_request);
        const uint64_t hidden =
            above == 0 ? 0 : (above / step - 1) * lesser_of(pieces, totals.blocks);
        room += (live + hidden) * step;
        pieces += live + hidden;
        above = step;
        step = below;
    }
    return room;
}

uint32_t steps_choose(heap_limits totals, engine_target target)
{
    if (target.checks == 2 || totals.alignment > target.alignment || totals.blocks == 0 ||
        totals.blocks > UINT32_MAX || totals.largest > ALLOT_HEAP_MAX_BYTES / 2) {
        return 0;
    }
    const uint32_t least = (uint32_t)greater_of(LEAST_STEP_BYTES, engine_step_bytes(target));
    const uint32_t top = (uint32_t)greater_of(
        least, 2 * (uint64_t)greatest_of((uint32_t)totals.largest + ENGINE_HEAP_HEADER_BYTES - 1));
    const uint32_t unit = (uint32_t)greater_of(least, top >> MOST_DOUBLINGS);
    uint32_t best = top;
    for (uint32_t steps = top + unit; steps < 2 * top; steps += unit) {
        best = steps_room(totals, steps) < steps_room(totals, best) ? steps : best;
    }
    return best;
}
