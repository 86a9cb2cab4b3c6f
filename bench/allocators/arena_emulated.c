// The arena on the Cortex-M4 model, with the sizes that the traces ask for.
#include "allocators/allocators_bench.h"

#include "emulator/core.h"
#include "support/support.h"

enum {
    BAR_ARENA_ALLOC_CYCLES = 25,
    REGION_BYTES = 8 << 20,
    EVENTS_IN_A_SCOPE = 16,
};

typedef struct arena_costs {
    tally alloc;
    tally aligned_alloc;
    tally grow;
    tally mark;
    tally rewind;
    tally reset;
} arena_costs;

static uint32_t must_allocate(core *target, tally *costs, const char *name, core_arguments with)
{
    const core_result result = core_call_named(target, name, with);
    if (result.value - CORE_RAM >= REGION_BYTES) {
        errx(EXIT_BROKEN, "the arena's %s returned %#x", name, result.value);
    }
    tally_add(costs, result.cost);
    return result.value;
}

static void run_scope(core *target, arena_costs *costs, const trace_event *events)
{
    tally_add(&costs->mark, core_call_named(target, "bench_mark", (core_arguments){0}).cost);
    for (size_t i = 0; i < EVENTS_IN_A_SCOPE; i++) {
        if (events[i].kind == TRACE_ALLOC) {
            must_allocate(target, &costs->alloc, "bench_alloc",
                          (core_arguments){{(uint32_t)events[i].bytes}});
        }
    }
    const uint32_t block = must_allocate(target, &costs->aligned_alloc, "bench_aligned_alloc",
                                         (core_arguments){{32, 10}});
    must_allocate(target, &costs->grow, "bench_grow", (core_arguments){{block, 10, 100}});
    tally_add(&costs->rewind, core_call_named(target, "bench_rewind", (core_arguments){0}).cost);
}

void report_arena_emulated(report *out, const trace_list *traces)
{
    image *program = image_load("arena-m4");
    core *target = core_open(program, REGION_BYTES, CORE_METERED);
    core_call_named(target, "bench_init", (core_arguments){{CORE_RAM, REGION_BYTES}});
    arena_costs costs = {0};
    for (size_t t = 0; t < traces->count; t++) {
        const trace_log *trace = &traces->each[t].log;
        for (size_t i = 0; i + EVENTS_IN_A_SCOPE <= trace->event_count; i += EVENTS_IN_A_SCOPE) {
            run_scope(target, &costs, &trace->events[i]);
        }
    }
    must_allocate(target, &costs.alloc, "bench_alloc", (core_arguments){{0}});
    tally_add(&costs.reset, core_call_named(target, "bench_reset", (core_arguments){0}).cost);
    core_close(target);
    image_free(program);

    report_begin_table(out, "The arena on the Cortex-M4 model, adapter included", NULL);
    report_cycles(out, "arena alloc", costs.alloc, BAR_ARENA_ALLOC_CYCLES);
    report_cycles(out, "arena aligned alloc", costs.aligned_alloc, 0);
    report_cycles(out, "arena growth in place", costs.grow, 0);
    report_cycles(out, "arena mark", costs.mark, 0);
    report_cycles(out, "arena rewind", costs.rewind, 0);
    report_cycles(out, "arena reset", costs.reset, 0);
    report_flash(out, "arena init, alloc", "arena-size");
    report_flash(out, "arena init, alloc, mark, rewind, reset", "arena-marks-size");
    report_end_table(out);
}
