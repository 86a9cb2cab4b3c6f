/// `allot plan`: which pools, and how large a heap beside them?
#include "report/plan.h"
#include "base/array.h"
#include "base/output_file.h"
#include "command.h"
#include "report/caveats.h"
#include "report/json.h"
#include "report/progress.h"
#include "subject.h"

#include <stdlib.h>

static const char help[] =
    "Usage: allot plan TRACE... [-o FILE] [--extra-ram PERCENT | --plan FILE] [OPTION...]\n"
    "\n"
    "Chooses pools for the hot sizes, which are about twice as fast as the heap, and a heap for\n"
    "the rest. Verifies both by replay, and points out phases that suit an arena.\n"
    "\n"
    "  TRACE             A file, or - for standard input.\n"
    "  -o, --output FILE Write the plan as a C header. With -, print it in place of the report.\n"
    "  --extra-ram PERCENT\n"
    "                    How much more than the heap alone the plan may need. The default is 10.\n"
    "                    More buys speed, and slots to spare for other runs.\n"
    "  --plan FILE       Keep the pools of this header, and only size the heap again.\n"
    "  --margin PERCENT  How much roomier than the smallest the plan is. The default is 10.\n" //
    SUBJECT_TARGET_HELP                                                                        //
    "  --json            Print the result as JSON.\n"
    "  -h, --help        Print this help.\n"
    "\n"
    "Exit status: 0 if there is a plan, 1 if no heap can serve the traces, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot plan traces/freertos-gateway.trace -o plan.h\n";

/// Returns the smallest heap for them. If the heap cannot serve the traces, leaves it as the
/// subject, for the report to say why.
static sizing choose_pools(const subject_options *options, subject *loaded, plan_report *report)
{
    allocator_setup alone = loaded->setup;
    alone.kind = &heap_kind;
    const sizing heap = sizing_smallest(&loaded->runner, loaded->traces, &alone);
    if (heap.status != REPLAY_SERVED) {
        return options->plan_path != NULL
                   ? sizing_smallest(&loaded->runner, loaded->traces, &loaded->setup)
                   : heap;
    }
    report->heap_alone_bytes = heap.heap_bytes;
    loaded->setup.kind = &planned_kind;
    return options->plan_path != NULL
               ? sizing_smallest(&loaded->runner, loaded->traces, &loaded->setup)
               : planner_choose(&loaded->runner, loaded->traces, &alone,
                                planner_budget(heap.heap_bytes, options->extra_percent),
                                &loaded->pools);
}

/// False if no heap can serve the traces.
static bool make_plan(const subject_options *options, subject *loaded, plan_report *report)
{
    const trace_group traces = loaded->traces;
    const sizing smallest = choose_pools(options, loaded, report);
    size_advice *const advice = &report->size.advice;
    *advice =
        sizing_advise(&loaded->runner, traces, &loaded->setup, smallest, options->margin_percent);
    if (advice->smallest.status != REPLAY_SERVED) {
        return false;
    }
    report->usage =
        planner_measure(&loaded->runner, traces, &loaded->setup, advice->recommended_bytes);
    report->phases = array_of_zeros(traces.count, sizeof *report->phases);
    for (size_t i = 0; i < traces.count; i++) {
        report->phases[i] = phases_find(&traces.each[i], loaded->setup.target);
    }
    return true;
}

static command_status deliver(const char *program, const subject_options *options,
                              const plan_report *report)
{
    if (options->prints_header) {
        report_plan_header(stdout, report);
        report_all_caveats(stderr, report->size.traces);
        return COMMAND_YES;
    }
    if (options->output_path != NULL &&
        !output_file_write(program, options->output_path, report_plan_header, report)) {
        return COMMAND_ERROR;
    }
    if (options->json) {
        write_json(stdout, report_plan_json(report));
    } else {
        report_plan_text(stdout, report);
    }
    return COMMAND_YES;
}

static command_status plan(const char *program, const subject_options *options, subject *loaded)
{
    plan_report report = {
        .size = {.traces = loaded->traces, .setup = &loaded->setup},
        .header_path = options->output_path,
    };
    const bool is_made = make_plan(options, loaded, &report);
    progress_clear();
    command_status status = COMMAND_NO;
    if (is_made) {
        status = deliver(program, options, &report);
    } else if (options->json) {
        write_json(stdout, report_size_json(&report.size));
    } else {
        report_size_text(options->prints_header ? stderr : stdout, &report.size);
    }
    free(report.size.advice.results);
    free(report.phases);
    return status;
}

static command_status run(int argc, char **argv)
{
    static const subject_command which = {help, TAKES_HEADER | TAKES_MARGIN | TAKES_SEVERAL_TRACES,
                                          plan};
    return subject_run(&which, argc, argv);
}

const command plan_command = {
    .name = "plan",
    .summary = "Choose pools for the hot sizes and a heap for the rest, as a C header",
    .run = run,
};
