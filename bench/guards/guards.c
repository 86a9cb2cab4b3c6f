// What guards cost on the Cortex-M4 model, beside the same calls without them.
#include "guards/guards_bench.h"

#include "emulator/measure.h"
#include "emulator/replay.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAR_TIMES_DEFAULT = 3,
    BAR_ADDED_BYTES = 16,
    REGION_BYTES = 256 * 1024,
    /// Enough for the quarantine to be full.
    WARM_UP_CALLS = 20,
};

static void report_beside_default(report *out, const char *what, const char *calls, double guarded,
                                  double by_default)
{
    report_case(out, (report_figure){UNIT_CYCLES, guarded, .bar = BAR_TIMES_DEFAULT * by_default},
                "m4 %s: %s with guards, less the filling", what, calls);
    report_peer(out, "default checks", by_default);
}

static void report_calls(report *out, const char *calls, trace_figures unfilled,
                         trace_figures by_default)
{
    report_beside_default(out, "mean", calls, unfilled.mean_cycles, by_default.mean_cycles);
    report_beside_default(out, "worst", calls, unfilled.worst_cycles, by_default.worst_cycles);
}

typedef struct block_cost {
    double cycles; ///< Of an alloc and, unless it is an arena, a free.
    double bytes;  ///< From one block to the next.
} block_cost;

static block_cost cost_of_block(const char *image_name, uint32_t bytes)
{
    const bool is_arena = strstr(image_name, "arena") != NULL;
    image *program = image_load(image_name);
    target_heap *heap = target_heap_open(program, REGION_BYTES, CORE_METERED);
    target_block blocks[2];
    bool works = target_heap_add_region(heap, 0, REGION_BYTES) == HEAP_OK &&
                 target_heap_alloc(heap, &blocks[0], bytes).verdict == HEAP_OK &&
                 target_heap_alloc(heap, &blocks[1], bytes).verdict == HEAP_OK;
    block_cost found = {.bytes = works ? abs((int)(blocks[1].address - blocks[0].address)) : 0};
    for (int call = 0; works && call < WARM_UP_CALLS; call++) {
        const heap_outcome taken = target_heap_alloc(heap, &blocks[0], bytes);
        const heap_outcome given =
            is_arena ? (heap_outcome){.verdict = HEAP_OK} : target_heap_free(heap, &blocks[0]);
        works = taken.verdict == HEAP_OK && given.verdict == HEAP_OK;
        found.cycles = (double)(taken.cost.cycles + given.cost.cycles);
    }
    if (!works) {
        errx(EXIT_BROKEN, "%s does not serve blocks of %u bytes", image_name, (unsigned)bytes);
    }
    target_heap_close(heap);
    image_free(program);
    return found;
}

static void report_blocks(report *out)
{
    const uint32_t sizes[] = {16, 4096};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const double filling = cost_of_block("guards-heap-guarded", sizes[i]).cycles -
                               cost_of_block("guards-heap-unfilled", sizes[i]).cycles;
        report_case(out, (report_figure){UNIT_CYCLES, filling, .decimals = 0},
                    "m4 filling: an alloc and a free of %u bytes", (unsigned)sizes[i]);
    }
    double most = 0;
    for (uint32_t bytes = 1; bytes <= 16; bytes++) {
        const double added = cost_of_block("guards-heap-guarded", bytes).bytes -
                             cost_of_block("guards-heap-default", bytes).bytes;
        most = added > most ? added : most;
    }
    report_case(out, (report_figure){"bytes", most, .bar = BAR_ADDED_BYTES},
                "m4 RAM: the most that guards add to a block");
}

static void report_other_allocators(report *out, const trace_list *traces, trace_figures *each)
{
    static const struct {
        const char *name, *calls, *unfilled, *by_default;
    } rows[] = {
        {"pool", "an alloc and a free", "guards-pool-unfilled", "guards-pool-default"},
        {"slab", "an alloc and a free", "guards-slab-unfilled", "guards-slab-default"},
        {"arena", "an alloc", "guards-arena-unfilled", "guards-arena-default"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const block_cost guarded = cost_of_block(rows[i].unfilled, 24);
        const block_cost by_default = cost_of_block(rows[i].by_default, 24);
        report_beside_default(out, rows[i].name, rows[i].calls, guarded.cycles, by_default.cycles);
        report_case(
            out, (report_figure){"bytes", guarded.bytes - by_default.bytes, .bar = BAR_ADDED_BYTES},
            "m4 RAM: what guards add to a block of the %s", rows[i].name);
    }
    report_beside_default(
        out, "mean", "the slab",
        measure_traces("guards-slab-unfilled", traces, measure_in_roomy_region, each).mean_cycles,
        measure_traces("guards-slab-default", traces, measure_in_roomy_region, each).mean_cycles);
}

void report_guards(report *out, const trace_list *traces)
{
    trace_figures *each = must_calloc(traces->count, sizeof *each);
    report_begin_table(out, "Guards on the Cortex-M4: mean and worst cover alloc and free", NULL);
    const trace_figures roomy =
        measure_traces("guards-heap-default", traces, measure_in_roomy_region, each);
    report_calls(out, "the heap",
                 measure_traces("guards-heap-unfilled", traces, measure_in_roomy_region, each),
                 roomy);
    report_calls(out, "malloc",
                 measure_traces("guards-malloc-unfilled", traces, measure_in_roomy_region, each),
                 measure_traces("guards-malloc-default", traces, measure_in_roomy_region, each));

    // Here requests find no room until they have emptied the quarantine.
    const trace_figures tight =
        measure_traces("guards-heap-default", traces, measure_in_smallest_region, each);
    const trace_figures tight_unfilled =
        measure_traces("guards-heap-unfilled", traces, measure_in_smallest_region, each);
    report_calls(out, "the smallest heap", tight_unfilled, tight);
    report_case(out, (report_figure){"x peak live", tight_unfilled.ram_over_peak, .decimals = 3},
                "m4 RAM: the heap with guards");
    report_peer(out, "default checks", tight.ram_over_peak);

    const trace_figures filled =
        measure_traces("guards-heap-guarded", traces, measure_in_roomy_region, each);
    report_case(out, (report_figure){UNIT_CYCLES, filled.mean_cycles, .decimals = 0},
                "m4 mean: the heap with guards and filling");
    report_peer(out, "default checks", roomy.mean_cycles);
    report_blocks(out);
    report_other_allocators(out, traces, each);
    report_flash(out, "the heap with guards", "guards-heap-size");
    report_end_table(out);
    free(each);
}
