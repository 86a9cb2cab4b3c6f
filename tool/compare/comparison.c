#include "compare/comparison.h"

#include "plan/planner.h"

/// A guarded block's usable size is its request, so its padding is what its guards leave.
static size_t padding_of(const allocator_setup *setup, const replay_snapshot *peak)
{
    if (!allocator_is_guarded(setup) || setup->kind->ignores_free) {
        return peak->usable_bytes - peak->live_bytes;
    }
    const size_t added_bytes = engine_guard_bytes(setup->target) +
                               (setup->kind == &heap_kind ? ENGINE_HEAP_HEADER_BYTES : 0);
    return peak->used_bytes - peak->live_bytes - peak->live_blocks * added_bytes;
}

static void split_ram(comparison_row *row, const replay_result *result)
{
    const replay_snapshot *const peak = &result->snapshot;
    row->heap_bytes = result->heap_bytes;
    row->ram_bytes = result->heap_bytes + result->pool_bytes;
    row->requested_bytes = peak->live_bytes;
    row->padding_bytes = padding_of(&row->setup, peak);
    row->longest_search = result->longest_search;
    const size_t rest = row->ram_bytes - row->requested_bytes - row->padding_bytes;
    const size_t arena_header_bytes =
        result->overhead_bytes + peak->live_blocks * engine_guard_bytes(result->target);
    row->hole_bytes = result->kind->ignores_free ? rest - arena_header_bytes : peak->free_bytes;
    row->header_bytes = rest - row->hole_bytes;
}

static void describe(replayer *runner, const trace_log *trace, sizing smallest, comparison_row *row)
{
    row->status = smallest.status;
    if (smallest.status == REPLAY_SERVED) {
        replay_result result;
        replayer_run(runner, trace, &row->setup, smallest.heap_bytes, &result);
        split_ram(row, &result);
    }
}

static void measure(replayer *runner, const trace_log *trace, comparison_row *row)
{
    allocator_choose_unit(&row->setup, trace, 1);
    describe(runner, trace, sizing_smallest(runner, (trace_group){trace, 1}, &row->setup), row);
}

static void measure_planned(replayer *runner, comparison *result)
{
    const trace_group traces = {result->trace, 1};
    const comparison_row *const heap = &result->rows[ALLOCATOR_HEAP];
    comparison_row *const row = &result->rows[ALLOCATOR_PLANNED];
    if (!result->is_plan_given && heap->status != REPLAY_SERVED) {
        row->status = REPLAY_REFUSED;
        return;
    }
    const size_t budget = planner_budget(heap->ram_bytes, PLAN_DEFAULT_EXTRA_PERCENT);
    const sizing smallest =
        result->is_plan_given ? sizing_smallest(runner, traces, &row->setup)
                              : planner_choose(runner, traces, &row->setup, budget, &result->pools);
    describe(runner, result->trace, smallest, row);
    if (row->status == REPLAY_SERVED) {
        const plan_usage usage = planner_measure(runner, traces, &row->setup, row->heap_bytes);
        result->pooled_share = plan_share(&usage);
    }
}

/// A Linux program's blocks lie in mappings far apart, so their span says nothing.
static uint64_t recorded_span(const trace_log *trace)
{
    if (!trace->target.ids_are_addresses || trace->target.pointer_bytes != sizeof(uint32_t)) {
        return 0;
    }
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_origin origin = trace->origins[i];
        if (trace->events[i].kind != TRACE_FREE && !origin.failed_on_target) {
            const uint64_t end = origin.id + trace->events[i].bytes;
            low = origin.id < low ? origin.id : low;
            high = end > high ? end : high;
        }
    }
    return high > low ? high - low : 0;
}

void comparison_run(replayer *runner, const trace_log *trace, const allocator_setup *setup,
                    comparison *result)
{
    *result = (comparison){.trace = trace, .is_plan_given = setup->kind == &planned_kind};
    result->recorded_bytes = recorded_span(trace);
    if (result->is_plan_given) {
        result->pools = *setup->pools;
    }
    const allocator_setup planned = {&planned_kind, setup->target, setup->address,
                                     .pools = &result->pools};
    result->rows[ALLOCATOR_PLANNED].setup = planned;

    runner->sums_usable_bytes = true;
    for (const allocator_kind *const *kind = allocator_kinds; *kind != NULL; kind++) {
        comparison_row *const row = &result->rows[(*kind)->id];
        row->setup = planned;
        row->setup.kind = *kind;
        measure(runner, trace, row);
    }
    measure_planned(runner, result);
    runner->sums_usable_bytes = false;
}
