#include "bound/bound.h"

#include "bound/bands.h"
#include "bound/measured.h"
#include "bound/steps.h"

#include <stdlib.h>

static const engine_build *build_for(engine_target target)
{
    return allocator_build(&(allocator_setup){.kind = &planned_kind, .target = target});
}

/// Sizes a plan whose pools, if any, and heap's limits are set.
static void finish_plan(engine_target target, bound_plan *plan)
{
    const engine_build *const build = build_for(target);
    if (plan->pools.count == 0) {
        plan->pools = (pool_table){.rows = {{engine_step_bytes(target), 0}}, .count = 1};
    }
    plan->pool_bytes = build->pool_bytes(plan->pools.rows, plan->pools.count);
    plan->heap_bytes =
        plan->heap.blocks == 0 ? build->least_heap_bytes : build->heap_bound(plan->heap);
}

/// What the limits imply for the live blocks of `least` to `most` bytes, where `least` <= `most`.
/// A class that has any of those sizes could have all its blocks there.
static heap_limits limits_between(const typed_limits *limits, uint64_t least, uint64_t most)
{
    heap_limits within = limits->totals;
    within.smallest = greater_of(least, within.smallest);
    within.largest = lesser_of(most, lesser_of(within.largest, within.peak_bytes));
    if (limits->class_count != 0) {
        heap_limits sum = {0};
        for (size_t i = 0; i < limits->class_count; i++) {
            const class_limit class = limits->classes[i];
            const uint64_t from = i == 0 ? 0 : limits->classes[i - 1].bytes + 1;
            if (class.count != 0 && class.bytes >= within.smallest && from <= within.largest) {
                sum.largest = lesser_of(class.bytes, within.largest);
                sum.blocks += class.count;
                // No heap is near 2 to the 62, and below that the next term cannot wrap.
                sum.peak_bytes =
                    lesser_of(sum.peak_bytes + class.count * sum.largest, UINT64_C(1) << 62);
            }
        }
        within.largest = sum.largest;
        within.blocks = lesser_of(within.blocks, sum.blocks);
        within.peak_bytes = lesser_of(within.peak_bytes, sum.peak_bytes);
    }
    if (within.smallest != 0) {
        within.blocks = lesser_of(within.blocks, within.peak_bytes / within.smallest);
    }
    if (within.blocks == 0 || within.smallest > within.largest) {
        return (heap_limits){0};
    }
    if (within.blocks <= UINT32_MAX) {
        within.peak_bytes = lesser_of(within.peak_bytes, within.blocks * within.largest);
    }
    return within;
}

/// Pools for the requests of up to `largest` bytes.
static bool choose_typed_pools(const typed_limits *limits, uint64_t largest, engine_target target,
                               pool_table *pools)
{
    // Where a peak of bytes limits a pool, it may pay to end that at any size.
    slot_sizes sizes = {{false}};
    for (uint64_t bytes = limits->totals.smallest;
         limits->totals.peak_bytes != ALLOT_UNLIMITED && bytes < largest; bytes++) {
        sizes.has[slot_eighths(bytes, target)] = true;
    }
    for (size_t i = 0; i < limits->class_count; i++) {
        sizes.has[slot_eighths(lesser_of(limits->classes[i].bytes, largest), target)] = true;
    }
    sizes.has[slot_eighths(largest, target)] = true;
    band_table *const bands = bands_make(&sizes);
    if (bands == NULL) {
        return false;
    }
    for (size_t first = 0; first < bands->count; first++) {
        const uint64_t least = first == 0 ? 0 : bands->slot_bytes[first - 1] + 1;
        for (size_t last = first; last < bands->count; last++) {
            const uint64_t blocks = limits_between(limits, least, bands->slot_bytes[last]).blocks;
            bands->most[first][last] = (uint32_t)lesser_of(blocks, UINT32_MAX);
        }
    }
    band_runs runs;
    bands_group(bands, target, &runs);
    bands_to_pools(bands, &runs, pools);
    free(bands);
    return true;
}

/// The largest request for the pools, or ALLOT_UNLIMITED if they can take none. Any block may turn
/// out to be the heap's if requests are aligned, or if some are too large and have no class.
static uint64_t largest_pooled(const typed_limits *limits, heap_limits totals, engine_target target)
{
    if (totals.alignment > target.alignment) {
        return ALLOT_UNLIMITED;
    }
    if (totals.largest <= ALLOT_SLAB_MAX_SLOT_BYTES) {
        return totals.largest;
    }
    uint64_t largest = ALLOT_UNLIMITED;
    for (size_t i = 0; i < limits->class_count; i++) {
        const uint64_t bytes = limits->classes[i].bytes;
        largest = bytes <= ALLOT_SLAB_MAX_SLOT_BYTES ? bytes : largest;
    }
    return largest;
}

static bool plan_typed(const typed_limits *limits, engine_target target, bound_plan *plan)
{
    const heap_limits totals = limits_between(limits, 0, ALLOT_UNLIMITED);
    const uint64_t largest = largest_pooled(limits, totals, target);
    *plan = (bound_plan){.heap = totals};
    if (largest != ALLOT_UNLIMITED) {
        if (!choose_typed_pools(limits, largest, target, &plan->pools)) {
            return false;
        }
        const uint64_t above = plan->pools.rows[plan->pools.count - 1].bytes + 1;
        plan->heap = limits_between(limits, above, ALLOT_UNLIMITED);
        // A block that realloc shrinks stays in the heap.
        plan->heap.smallest = lesser_of(plan->heap.smallest, totals.smallest);
    }
    finish_plan(target, plan);
    return true;
}

static void bound_in_steps(bounds *found)
{
    const uint32_t steps = steps_choose(found->totals, found->target);
    if (steps == 0) {
        return;
    }
    // The bound for one empty block has room for the heap's state, at any address.
    const uint64_t bytes = build_for(found->target)->heap_bound((heap_limits){.blocks = 1}) +
                           steps_room(found->totals, steps);
    if (bytes < found->heap_bytes && bound_heap_fits(bytes)) {
        found->steps = steps;
        found->stepped_bytes = bytes;
    }
}

static bool bound_totals(heap_limits totals, engine_target target, bounds *found)
{
    totals.alignment = totals.alignment > target.alignment ? totals.alignment : 0;
    *found = (bounds){
        .target = target, .totals = totals, .heap_bytes = build_for(target)->heap_bound(totals)};
    bound_in_steps(found);
    return plan_typed(&(typed_limits){.totals = totals}, target, &found->by_totals);
}

bool bounds_of_limits(const typed_limits *limits, engine_target target, bounds *found)
{
    if (!bound_totals(limits_between(limits, 0, ALLOT_UNLIMITED), target, found)) {
        return false;
    }
    found->has_classes = limits->class_count != 0;
    return !found->has_classes || plan_typed(limits, target, &found->by_class);
}

static uint64_t raised(uint64_t peak, uint32_t percent)
{
    return peak + peak / 100 * percent + (peak % 100 * percent + 99) / 100;
}

static heap_limits raised_limits(heap_limits limits, uint32_t percent)
{
    limits.peak_bytes = raised(limits.peak_bytes, percent);
    limits.blocks = raised(limits.blocks, percent);
    return limits;
}

static bool plan_traced(trace_group traces, uint32_t margin_percent, engine_target target,
                        bound_plan *plan)
{
    claims made;
    const bool is_complete = claims_measure(traces, target, ALLOT_SLAB_MAX_SLOT_BYTES + 1, &made) &&
                             measured_pools(&made, target, &plan->pools);
    free(made.changes);
    if (!is_complete) {
        return false;
    }
    for (size_t i = 0; i < plan->pools.count; i++) {
        plan->pools.rows[i].count = (uint32_t)raised(plan->pools.rows[i].count, margin_percent);
    }
    plan->heap = raised_limits(made.heap, margin_percent);
    finish_plan(target, plan);
    return true;
}

bool bounds_of_traces(trace_group traces, uint32_t margin_percent, engine_target target,
                      bounds *found)
{
    claims all;
    const bool is_measured = claims_measure(traces, target, 0, &all);
    free(all.changes);
    if (!is_measured || !bound_totals(raised_limits(all.heap, margin_percent), target, found)) {
        return false;
    }
    found->has_classes = true;
    return plan_traced(traces, margin_percent, target, &found->by_class);
}

/// The least power, to which two is raised, that reaches `bytes`.
static uint64_t ceiling_log2(uint64_t bytes)
{
    return bytes <= 1 ? 0 : 64 - (uint64_t)__builtin_clzll(bytes - 1);
}

/// A peak that neither formula can wrap, and that no heap is near.
static uint64_t tame_peak(heap_limits totals)
{
    return lesser_of(totals.peak_bytes, UINT64_C(1) << 56);
}

uint64_t bound_of_o1heap(heap_limits totals)
{
    return 2 * tame_peak(totals) * (1 + ceiling_log2(totals.largest));
}

uint64_t bound_of_sqlite(heap_limits totals)
{
    const uint64_t unit_bits = greater_of(3, ceiling_log2(totals.smallest));
    const uint64_t doublings = greater_of(unit_bits, ceiling_log2(totals.largest)) - unit_bits;
    const uint64_t largest = UINT64_C(1) << doublings;
    const uint64_t peak =
        greater_of(largest, (tame_peak(totals) + (UINT64_C(1) << unit_bits) - 1) >> unit_bits);
    return (peak + peak * doublings / 2 - largest + 1) << unit_bits;
}
