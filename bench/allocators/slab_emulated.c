// The slab on the emulated core, over the traces.
#include "allocators/allocators_bench.h"

#include "emulator/measure.h"
#include "support/support.h"

static const trace_figures bars = {.mean_cycles = 53, .ram_over_peak = 1.35};

void report_slab_emulated(report *out, const trace_list *traces)
{
    trace_figures *figures = must_calloc(traces->count, sizeof *figures);
    report_begin_table(out, "The slab on the Cortex-M4: mean and worst cover alloc and free", NULL);
    trace_figures all = measure_traces("slab-m4", traces, measure_in_smallest_region, figures);
    for (size_t i = 0; i < traces->count; i++) {
        report_mean_and_ram(out, "slab", traces->each[i].name, figures[i], (trace_figures){0});
    }
    report_mean_and_ram(out, "slab", "geometric mean", all, bars);
    report_case(out, (report_figure){UNIT_CYCLES, all.worst_cycles, .decimals = 0},
                "m4 worst: slab, all traces");

    all = measure_traces("slab-fixed-m4", traces, measure_in_roomy_region, figures);
    report_case(out, (report_figure){UNIT_CYCLES, all.mean_cycles, .decimals = 1},
                "m4 mean: fixed slab, untuned table, geometric mean");
    report_case(out, (report_figure){UNIT_CYCLES, all.worst_cycles, .decimals = 0},
                "m4 worst: fixed slab, untuned table, all traces");
    report_flash(out, "slab and heap", "slab-size");
    report_end_table(out);
    free(figures);
}
