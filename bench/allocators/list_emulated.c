// The list heap on the emulated core, beside the recorded figures of heap_4.
#include "allocators/allocators_bench.h"

#include "emulator/measure.h"
#include "report/recorded.h"
#include "support/support.h"

#include <math.h>

enum {
    /// What the recorded RAM has on top of heap_4's array: its variables and its adapter's.
    HEAP_4_STATIC_BYTES = 36,
    /// ALLOT_LIST_HEAP_STATE_BYTES on the target.
    LIST_STATE_BYTES = 80,
};

static const struct {
    const char *name;
    const char *image_name;
} variants[] = {
    {"list heap", "list-m4"},
    {"list heap, unchecked", "list-unchecked-m4"},
    {"list heap, unchecked best fit", "list-best-m4"},
};

/// The bar: the trace completes in heap_4's own array. If it does not, the row says what it takes.
static void report_array(report *out, const image *program, const named_trace *trace)
{
    const double recorded = round(recorded_figures("heap_4", &trace->log).ram_over_peak *
                                  (double)trace->log.peak_live_bytes) -
                            HEAP_4_STATIC_BYTES;
    if (isnan(recorded)) {
        return;
    }
    uint32_t bytes = (uint32_t)recorded;
    while (!trace_fits(program, &trace->log, LIST_STATE_BYTES + bytes)) {
        bytes += bytes / 8000 * 8 + 8;
    }
    report_case(out, (report_figure){"bytes", bytes, .bar = recorded},
                "m4 array, from heap_4's up: list heap, %s", trace->name);
    report_peer(out, "heap_4", recorded);
}

static void report_variant(report *out, const char *name, trace_figures ours, trace_figures peer)
{
    report_case(out, (report_figure){"x peak live", ours.ram_over_peak, .decimals = 3},
                "m4 RAM with state: %s", name);
    report_peer(out, "heap_4", peer.ram_over_peak);
    report_case(out, (report_figure){UNIT_CYCLES, ours.mean_cycles, .decimals = 1}, "m4 mean: %s",
                name);
    report_peer(out, "heap_4", peer.mean_cycles);
    report_case(out, (report_figure){UNIT_CYCLES, ours.worst_cycles, .decimals = 0}, "m4 worst: %s",
                name);
    report_peer(out, "heap_4", peer.worst_cycles);
}

void report_list_emulated(report *out, const trace_list *traces)
{
    trace_figures *figures = must_calloc(traces->count, sizeof *figures);
    report_begin_table(out, "The list heap on the Cortex-M4, over the traces", RECORDED_LABEL);
    image *program = image_load(variants[0].image_name);
    for (size_t i = 0; i < traces->count; i++) {
        report_array(out, program, &traces->each[i]);
        figures[i] = recorded_figures("heap_4", &traces->each[i].log);
    }
    image_free(program);

    const trace_figures peer = summarise(figures, traces->count);
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const trace_figures ours =
            measure_traces(variants[i].image_name, traces, measure_in_smallest_region, figures);
        report_variant(out, variants[i].name, ours, peer);
    }
    report_flash(out, "list heap", "list-size");
    report_end_table(out);
    free(figures);
}
