#include "parts/workloads.h"

#include "support/support.h"

enum {
    SLOT_MASK = (1 << 30) - 1
};

/// With room for an alloc in each slot, then two events for each step.
static workload start(uint32_t slots, size_t steps)
{
    return (workload){.events = must_calloc(slots + 2 * steps, sizeof(trace_event)),
                      .untimed_events = slots,
                      .slot_count = slots};
}

static void add(workload *work, trace_kind kind, uint32_t slot, uint32_t bytes)
{
    work->events[work->event_count++] = (trace_event){kind & 3U, slot & SLOT_MASK, bytes};
}

workload workload_of_trace(const trace_log *trace)
{
    return (workload){trace->events, trace->event_count, .slot_count = trace->slot_count};
}

workload workload_churn(uint32_t live_blocks, size_t steps, size_t alignment)
{
    enum {
        MAX_BYTES = 256
    };
    seeded_random random = {1};
    workload work = start(live_blocks, steps);
    work.alignment = alignment;
    for (uint32_t slot = 0; slot < live_blocks; slot++) {
        add(&work, TRACE_ALLOC, slot, 1 + random_below(&random, MAX_BYTES));
    }
    for (size_t step = 0; step < steps; step++) {
        const uint32_t slot = random_below(&random, live_blocks);
        add(&work, TRACE_FREE, slot, 0);
        add(&work, TRACE_ALLOC, slot, 1 + random_below(&random, MAX_BYTES));
    }
    return work;
}

workload workload_growth(uint32_t buffers, size_t steps)
{
    enum {
        FIRST_BYTES = 16,
        MAX_BYTES = 64 * 1024
    };
    seeded_random random = {1};
    workload work = start(buffers, steps);
    uint32_t *sizes = must_calloc(buffers, sizeof *sizes);
    for (uint32_t slot = 0; slot < buffers; slot++) {
        sizes[slot] = FIRST_BYTES;
        add(&work, TRACE_ALLOC, slot, FIRST_BYTES);
    }
    for (size_t step = 0; step < steps; step++) {
        const uint32_t slot = random_below(&random, buffers);
        sizes[slot] += sizes[slot] / 2;
        if (sizes[slot] <= MAX_BYTES) {
            add(&work, TRACE_REALLOC, slot, sizes[slot]);
            continue;
        }
        sizes[slot] = FIRST_BYTES;
        add(&work, TRACE_FREE, slot, 0);
        add(&work, TRACE_ALLOC, slot, FIRST_BYTES);
    }
    free(sizes);
    return work;
}
