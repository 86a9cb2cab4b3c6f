#include "plan/planner.h"

#include "base/array.h"
#include "plan/model.h"

#include <stdlib.h>
#include <string.h>

// The model proposes a table for a price of RAM, and replays judge it. What a table really needs
// does not fall steadily with the price, so each price is tried, from the lowest up. Below that,
// slots would be bought that no likely run uses.
#define LOWEST_PRICE (1 / 32.0)
#define PRICE_RATIO 1.26

enum {
    PRICES = 37
};

/// The smallest heap for the pools of `setup`, refused unless both take at most `ram_bytes`.
static sizing judge(replayer *runner, trace_group traces, const allocator_setup *setup,
                    size_t ram_bytes)
{
    const size_t pool_bytes = allocator_pool_bytes(setup);
    if (pool_bytes == 0 || pool_bytes > ram_bytes) {
        return (sizing){.status = REPLAY_REFUSED};
    }
    // Most tables fail this, which costs a replay or two.
    if (!sizing_is_enough(runner, traces, setup, ram_bytes - pool_bytes)) {
        return (sizing){.status = REPLAY_REFUSED};
    }
    // Success is not monotonic, so the search for the smallest heap may still end higher.
    const sizing heap = sizing_smallest(runner, traces, setup);
    const bool is_over = heap.status == REPLAY_SERVED && heap.heap_bytes + pool_bytes > ram_bytes;
    return is_over ? (sizing){.status = REPLAY_REFUSED} : heap;
}

sizing planner_choose(replayer *runner, trace_group traces, const allocator_setup *setup,
                      size_t ram_bytes, pool_table *pools)
{
    allocator_setup planned = *setup;
    planned.kind = &planned_kind;
    planned.pools = pools;
    demand summary = demand_measure(traces, setup->target);
    plan_model *const model = plan_model_create(&summary);
    sizing heap = {.status = REPLAY_REFUSED};
    pools->count = 0;
    double price = LOWEST_PRICE;
    for (size_t step = 0; step < PRICES && heap.status == REPLAY_REFUSED; step++) {
        const pool_table table = plan_model_choose(model, price);
        if (table.count != pools->count ||
            memcmp(table.rows, pools->rows, table.count * sizeof *table.rows) != 0) {
            *pools = table;
            heap = judge(runner, traces, &planned, ram_bytes);
        }
        price *= PRICE_RATIO;
    }
    if (heap.status == REPLAY_REFUSED) {
        *pools = plan_without_pools(summary.step_bytes);
        heap = sizing_smallest(runner, traces, &planned);
    }
    plan_model_free(model);
    demand_release(&summary);
    return heap;
}

typedef struct usage_watch {
    const trace_log *trace;
    const allocator_setup *setup;
    size_t heap_bytes;
    plan_usage *usage;
    uint32_t **counters; ///< For each slot of the trace: its row's in `used_slots`, or NULL.
    uint32_t used_slots[ALLOT_SLAB_MAX_ROWS];
} usage_watch;

static size_t row_for(const allocator_setup *setup, uint32_t bytes)
{
    const uint32_t step = engine_step_bytes(setup->target);
    size_t row = 0;
    while (row + 1 < setup->pools->count &&
           ALLOT_ROUND_UP(setup->pools->rows[row].bytes, step) < bytes) {
        row++;
    }
    return row;
}

static void note_placement(const replay_placement *placement, void *context)
{
    usage_watch *const watch = context;
    const trace_event event = watch->trace->events[placement->event];
    uint32_t **const counter = &watch->counters[event.slot];
    if (*counter != NULL) {
        **counter -= 1;
        *counter = NULL;
    }
    watch->usage->requests += event.kind != TRACE_FREE;
    if (event.kind == TRACE_FREE || placement->offset < watch->heap_bytes) {
        return;
    }
    const size_t index = row_for(watch->setup, (uint32_t)placement->usable_bytes);
    row_usage *const row = &watch->usage->rows[index];
    *counter = &watch->used_slots[index];
    **counter += 1;
    row->peak_slots = **counter > row->peak_slots ? **counter : row->peak_slots;
    row->requests++;
    watch->usage->pooled_requests++;
}

plan_usage planner_measure(replayer *runner, trace_group traces, const allocator_setup *setup,
                           size_t heap_bytes)
{
    plan_usage usage = {.requests = 0};
    for (size_t i = 0; i < traces.count; i++) {
        const trace_log *const trace = &traces.each[i];
        usage_watch watch = {trace, setup, heap_bytes, &usage,
                             .counters = array_of_zeros(trace->slot_count, sizeof(uint32_t *))};
        runner->observe = note_placement;
        runner->context = &watch;
        replayer_run(runner, trace, setup, heap_bytes, NULL);
        runner->observe = NULL;
        runner->context = NULL;
        free(watch.counters);
    }
    return usage;
}
