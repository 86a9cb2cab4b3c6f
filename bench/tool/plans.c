// Pools planned from the first half of each trace, on the emulated core for all of it.
#include "tool/tool_bench.h"

#include "plan/planner.h"
#include "support/parallel.h"
#include "support/support.h"

#include <string.h>

static const trace_figures bars = {.mean_cycles = 53, .ram_over_peak = 1.5};

/// As if the capture had stopped half way.
static trace_log first_half(const trace_log *trace)
{
    trace_log half = *trace;
    half.event_count = (trace->event_count + 1) / 2;
    half.peak_live_bytes = 0;
    uint32_t *const held = must_calloc(trace->slot_count, sizeof *held);
    uint64_t live_bytes = 0;
    for (size_t i = 0; i < half.event_count; i++) {
        const trace_event event = half.events[i];
        live_bytes -= held[event.slot];
        held[event.slot] = event.kind == TRACE_FREE ? 0 : event.bytes;
        live_bytes += held[event.slot];
        if (live_bytes > half.peak_live_bytes) {
            half.peak_live_bytes = live_bytes;
            half.peak_event = i;
        }
    }
    free(held);
    return half;
}

static pool_table plan_from(const trace_log *trace, uint32_t extra_percent)
{
    const allocator_setup setup = {.kind = &heap_kind, .target = ENGINE_DEFAULT_TARGET};
    const trace_group traces = {trace, 1};
    replayer runner = {0};
    pool_table pools;
    const sizing alone = sizing_smallest(&runner, traces, &setup);
    if (alone.status != REPLAY_SERVED ||
        planner_choose(&runner, traces, &setup, planner_budget(alone.heap_bytes, extra_percent),
                       &pools)
                .status != REPLAY_SERVED) {
        errx(EXIT_BROKEN, "there is no plan for %s", trace->name);
    }
    replayer_release(&runner);
    return pools;
}

static void write_table(image *program, const pool_table *pools)
{
    const uint32_t count = (uint32_t)pools->count;
    memcpy(program->code + image_find(program, "bench_rows").address, pools->rows,
           count * sizeof *pools->rows);
    memcpy(program->code + image_find(program, "bench_row_count").address, &count, sizeof count);
}

typedef struct plan_jobs {
    const image *program;
    const trace_list *traces;
    uint32_t extra_percent;
    trace_figures *figures;
} plan_jobs;

static void run_job(size_t index, void *context)
{
    const plan_jobs *const jobs = context;
    const trace_log *const trace = &jobs->traces->each[index].log;
    const trace_log half = first_half(trace);
    const pool_table pools = plan_from(&half, jobs->extra_percent);
    image *const own = must_calloc(1, sizeof *own);
    *own = *jobs->program;
    write_table(own, &pools);
    jobs->figures[index] = measure_in_smallest_region(own, trace);
    free(own);
}

void report_plans(report *out, const trace_list *traces)
{
    image *const program = image_load("planned-m4");
    plan_jobs jobs = {program, traces, PLAN_DEFAULT_EXTRA_PERCENT,
                      must_calloc(traces->count, sizeof(trace_figures))};
    report_begin_table(out, "Pools planned from half of each trace, on the Cortex-M4", NULL);
    parallel_for(traces->count, run_job, &jobs);
    for (size_t i = 0; i < traces->count; i++) {
        report_mean_and_ram(out, "plan", traces->each[i].name, jobs.figures[i], (trace_figures){0});
    }
    const trace_figures all = summarise(jobs.figures, traces->count);
    report_mean_and_ram(out, "plan", "geometric mean", all, bars);
    report_case(out, (report_figure){UNIT_CYCLES, all.worst_cycles, .decimals = 0},
                "m4 worst: plan, all traces");

    static const uint32_t other_percents[] = {2, 25};
    for (size_t i = 0; i < COUNT_OF(other_percents); i++) {
        jobs.extra_percent = other_percents[i];
        parallel_for(traces->count, run_job, &jobs);
        char name[64];
        snprintf(name, sizeof name, "--extra-ram %u, geometric mean", (unsigned)jobs.extra_percent);
        report_mean_and_ram(out, "plan", name, summarise(jobs.figures, traces->count),
                            (trace_figures){0});
    }
    report_end_table(out);
    free(jobs.figures);
    image_free(program);
}
