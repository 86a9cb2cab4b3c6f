#include "plan/planner.h"

#include "plan/model.h"

#include <math.h>
#include <stdlib.h>

// The model proposes a table for a price of RAM, and replays judge it. The price is bisected
// between these. Below the lower, slots would be bought that no likely run uses.
#define HIGHEST_PRICE 128.0
#define LOWEST_PRICE (1 / 32.0)

enum {
    PRICE_STEPS = 8
};

/// Fills `tables` with those that seem to fit, the fastest last. False if memory runs out.
static bool propose(replayer *runner, trace_group traces, allocator_setup setup, size_t ram_bytes,
                    pool_table *tables, size_t *count)
{
    demand summary;
    plan_model *const model =
        demand_measure(traces, setup.target, &summary) ? plan_model_create(&summary) : NULL;
    replay_status status = model == NULL ? REPLAY_NO_HOST_MEMORY : REPLAY_SERVED;
    double high = HIGHEST_PRICE;
    double low = LOWEST_PRICE;
    for (size_t step = 0; step < PRICE_STEPS && status != REPLAY_NO_HOST_MEMORY; step++) {
        const double price = sqrt(high * low);
        tables[*count] = plan_model_choose(model, price);
        setup.pools = &tables[*count];
        const size_t pool_bytes = allocator_pool_bytes(&setup);
        status = pool_bytes == 0 || pool_bytes > ram_bytes
                     ? REPLAY_REFUSED
                     : sizing_try(runner, traces, &setup, ram_bytes - pool_bytes);
        *count += status == REPLAY_SERVED;
        *(status == REPLAY_SERVED ? &high : &low) = price;
    }
    plan_model_free(model);
    demand_release(&summary);
    return status != REPLAY_NO_HOST_MEMORY;
}

bool planner_choose(replayer *runner, trace_group traces, const allocator_setup *setup,
                    size_t ram_bytes, pool_table *pools)
{
    allocator_setup planned = *setup;
    planned.kind = &planned_kind;
    pool_table tables[PRICE_STEPS];
    size_t count = 0;
    if (!propose(runner, traces, planned, ram_bytes, tables, &count)) {
        return false;
    }
    // Success is not monotonic, so the search for the smallest heap may end above one that serves.
    while (count > 0) {
        *pools = tables[--count];
        planned.pools = pools;
        const sizing heap = sizing_smallest(runner, traces, &planned);
        if (heap.status != REPLAY_SERVED && heap.status != REPLAY_REFUSED) {
            return false;
        }
        if (heap.status == REPLAY_SERVED &&
            heap.heap_bytes + allocator_pool_bytes(&planned) <= ram_bytes) {
            return true;
        }
    }
    *pools = plan_without_pools(engine_step_bytes(setup->target));
    return true;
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

bool planner_measure(replayer *runner, trace_group traces, const allocator_setup *setup,
                     size_t heap_bytes, plan_usage *usage)
{
    *usage = (plan_usage){.requests = 0};
    bool is_complete = true;
    for (size_t i = 0; is_complete && i < traces.count; i++) {
        const trace_log *const trace = &traces.each[i];
        usage_watch watch = {trace, setup, heap_bytes, usage,
                             .counters = calloc(trace->slot_count, sizeof(uint32_t *))};
        runner->observe = note_placement;
        runner->context = &watch;
        is_complete = watch.counters != NULL &&
                      replayer_run(runner, trace, setup, heap_bytes, NULL) == REPLAY_SERVED;
        runner->observe = NULL;
        runner->context = NULL;
        free(watch.counters);
    }
    return is_complete;
}
