// The traces on the emulated cores.
#include "heap/heap_bench.h"

#include "report/recorded.h"
#include "support/parallel.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

typedef enum summary {
    GEOMETRIC_MEAN,
    MAXIMUM
} summary;

typedef struct metric {
    const char *name;
    size_t offset; ///< In trace_figures.
    summary summary;
    report_figure format; ///< Its bar applies to the summary.
} metric;

#define MEMBER(name) offsetof(trace_figures, name)

static const metric m4_metrics[] = {
    {"worst", MEMBER(worst_cycles), MAXIMUM, {UNIT_CYCLES, .bar = BAR_WORST_CYCLES}},
    {"RAM",
     MEMBER(ram_over_peak),
     GEOMETRIC_MEAN,
     {"x peak live", .bar = BAR_RAM_OVER_PEAK, .decimals = 3}},
    {"mean",
     MEMBER(mean_cycles),
     GEOMETRIC_MEAN,
     {UNIT_CYCLES, .bar = BAR_MEAN_CYCLES, .decimals = 1}},
    {"realloc mean", MEMBER(mean_realloc_cycles), GEOMETRIC_MEAN, {UNIT_CYCLES, .decimals = 1}},
};

static const metric instruction_metrics[] = {
    {"worst", MEMBER(worst_instructions), MAXIMUM, {"instructions", .decimals = 0}},
    {"mean", MEMBER(mean_instructions), GEOMETRIC_MEAN, {"instructions", .decimals = 1}},
};

typedef struct grid_jobs {
    measurement *measure;
    const trace_list *traces;
    image *images[HEAP_COUNT];
    figure_grid *grid;
} grid_jobs;

static void measure_cell(size_t index, void *context)
{
    const grid_jobs *jobs = context;
    // The slowest heaps are the last. They start first, so that the threads end together.
    const size_t heap = jobs->grid->heap_count - 1 - index / jobs->traces->count;
    const size_t trace = index % jobs->traces->count;
    jobs->grid->figures[heap][trace] =
        jobs->measure(jobs->images[heap], &jobs->traces->each[trace].log);
}

/// Measures the first `heap_count` heaps.
static figure_grid measure_grid(const trace_list *traces, size_t heap_count, const char *cpu,
                                measurement *measure)
{
    figure_grid grid = {.heap_count = heap_count};
    grid_jobs jobs = {.measure = measure, .traces = traces, .grid = &grid};
    for (size_t heap = 0; heap < heap_count; heap++) {
        snprintf(grid.names[heap], NAME_BYTES, "%s", heap_names[heap]);
        jobs.images[heap] = load_heap_image(heap, cpu);
    }
    parallel_for(heap_count * traces->count, measure_cell, &jobs);
    for (size_t heap = 0; heap < heap_count; heap++) {
        image_free(jobs.images[heap]);
    }
    return grid;
}

static double value_of(const figure_grid *grid, size_t heap, size_t trace, const metric *what)
{
    double value = 0;
    memcpy(&value, (const char *)&grid->figures[heap][trace] + what->offset, sizeof value);
    return value;
}

/// Over the traces for which Allot has the figure. NAN for a peer that lacks one of those.
static double summarise_metric(const figure_grid *grid, size_t heap, size_t traces,
                               const metric *what)
{
    double maximum = 0;
    double log_sum = 0;
    double count = 0;
    for (size_t trace = 0; trace < traces; trace++) {
        if (!isnan(value_of(grid, HEAP_ALLOT, trace, what))) {
            maximum = fmax(maximum, value_of(grid, heap, trace, what));
            log_sum += log(value_of(grid, heap, trace, what));
            count++;
        }
    }
    if (count == 0 || isnan(log_sum)) {
        return (double)NAN;
    }
    return what->summary == MAXIMUM ? maximum : exp(log_sum / count);
}

static void report_each_trace(report *out, const figure_grid *grid, const trace_list *traces,
                              const metric *what)
{
    for (size_t trace = 0; trace < traces->count; trace++) {
        report_figure figure = what->format;
        figure.allot = value_of(grid, HEAP_ALLOT, trace, what);
        figure.bar = 0;
        if (isnan(figure.allot)) {
            continue;
        }
        report_case(out, figure, "m4 %s: %s", what->name, traces->each[trace].name);
        for (size_t peer = HEAP_ALLOT + 1; peer < grid->heap_count; peer++) {
            report_peer(out, grid->names[peer], value_of(grid, peer, trace, what));
        }
    }
}

static void report_summary(report *out, const figure_grid *grid, size_t traces, const char *cpu,
                           const metric *what)
{
    report_figure figure = what->format;
    figure.allot = summarise_metric(grid, HEAP_ALLOT, traces, what);
    if (isnan(figure.allot)) {
        return;
    }
    report_case(out, figure, "%s %s: %s", cpu, what->name,
                what->summary == MAXIMUM ? "all traces" : "geometric mean");
    for (size_t peer = HEAP_ALLOT + 1; peer < grid->heap_count; peer++) {
        report_peer(out, grid->names[peer], summarise_metric(grid, peer, traces, what));
    }
}

static void report_m4(report *out, const figure_grid *grid, const trace_list *traces,
                      bool with_bars)
{
    for (size_t i = 0; i < COUNT_OF(m4_metrics); i++) {
        metric what = m4_metrics[i];
        what.format.bar = with_bars ? what.format.bar : 0;
        report_each_trace(out, grid, traces, &what);
        report_summary(out, grid, traces->count, "m4", &what);
    }
}

static void report_instructions(report *out, const trace_list *traces, const char *cpu)
{
    const figure_grid grid = measure_grid(traces, HEAP_NEWLIB + 1, cpu, measure_in_roomy_region);
    for (size_t i = 0; i < COUNT_OF(instruction_metrics); i++) {
        report_summary(out, &grid, traces->count, cpu, &instruction_metrics[i]);
    }
}

void report_emulated_traces(report *out, const trace_list *traces)
{
    report_begin_table(out, "Traces on the Cortex-M4: worst and mean cover alloc and free", NULL);
    figure_grid grid = measure_grid(traces, HEAP_COUNT, "m4", measure_in_smallest_region);
    report_m4(out, &grid, traces, true);
    report_end_table(out);

    report_begin_table(out, "The same beside other heaps", RECORDED_LABEL);
    grid.heap_count = HEAP_ALLOT + 1;
    add_recorded_peers(&grid, traces);
    report_m4(out, &grid, traces, false);
    report_end_table(out);

    report_begin_table(out, "Traces on the Cortex-M0 and Cortex-R5F, in a roomy region", NULL);
    report_instructions(out, traces, "m0");
    report_instructions(out, traces, "r5f");
    report_end_table(out);
}
