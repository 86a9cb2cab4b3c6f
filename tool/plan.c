/// `allot plan`: which pools, and how large a heap beside them?
#include "report/plan.h"
#include "command.h"
#include "output_file.h"
#include "report/progress.h"
#include "subject.h"

#include <stdlib.h>
#include <string.h>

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

typedef struct plan_options {
    subject_options subject;
    const char *output_path;
    bool prints_header;
    bool has_extra_percent;
    uint32_t extra_percent;
    uint32_t margin_percent;
    bool json;
    bool help;
} plan_options;

static bool parse_option(const char *program, int option, plan_options *options)
{
    switch (option) {
    case 'o':
        options->prints_header = strcmp(optarg, "-") == 0;
        options->output_path = options->prints_header ? NULL : optarg;
        return true;
    case 'x':
        options->has_extra_percent = true;
        return command_parse_percent(program, "--extra-ram", optarg, &options->extra_percent);
    case 'm':
        return command_parse_percent(program, "--margin", optarg, &options->margin_percent);
    case 'j':
        options->json = true;
        return true;
    default:
        return subject_parse_option(program, option, &options->subject);
    }
}

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, plan_options *options)
{
    static const struct option known[] = {
        SUBJECT_OPTIONS,
        {"output", required_argument, NULL, 'o'},
        {"extra-ram", required_argument, NULL, 'x'},
        {"margin", required_argument, NULL, 'm'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "ho:", known, NULL)) != -1;) {
        options->help = option == 'h';
        if (options->help || !parse_option(argv[0], option, options)) {
            return options->help;
        }
    }
    if (options->has_extra_percent && options->subject.plan_path != NULL) {
        fprintf(stderr, "%s: --plan keeps its pools, so --extra-ram has nothing to buy\n", argv[0]);
        return false;
    }
    if (options->prints_header && options->json) {
        fprintf(stderr, "%s: `-o -` and --json both want standard output\n", argv[0]);
        return false;
    }
    return command_expect_traces(argv[0], argc - optind);
}

static bool spares_inputs(int argc, char **argv, const plan_options *options)
{
    bool spares = output_file_spares(argv[0], options->output_path, options->subject.plan_path);
    for (int i = optind; spares && i < argc; i++) {
        spares = output_file_spares(argv[0], options->output_path, argv[i]);
    }
    return spares;
}

/// If the heap cannot serve the traces, leaves it as the subject, for the report to say why.
static bool choose_pools(const plan_options *options, subject *loaded, plan_report *report)
{
    allocator_setup alone = loaded->setup;
    alone.kind = &heap_kind;
    const sizing heap = sizing_smallest(&loaded->runner, loaded->traces, &alone);
    if (heap.status != REPLAY_SERVED) {
        return heap.status == REPLAY_REFUSED;
    }
    report->heap_alone_bytes = heap.heap_bytes;
    loaded->setup.kind = &planned_kind;
    return options->subject.plan_path != NULL ||
           planner_choose(&loaded->runner, loaded->traces, &alone,
                          planner_budget(heap.heap_bytes, options->extra_percent), &loaded->pools);
}

static replay_status make_plan(const plan_options *options, subject *loaded, plan_report *report)
{
    const trace_group traces = loaded->traces;
    report->phases = calloc(traces.count, sizeof *report->phases);
    if (report->phases == NULL || !choose_pools(options, loaded, report)) {
        return REPLAY_NO_HOST_MEMORY;
    }
    size_advice *const advice = &report->size.advice;
    *advice = sizing_advise(&loaded->runner, traces, &loaded->setup, options->margin_percent);
    if (advice->smallest.status != REPLAY_SERVED) {
        return advice->smallest.status;
    }
    bool is_complete = planner_measure(&loaded->runner, traces, &loaded->setup,
                                       advice->recommended_bytes, &report->usage);
    for (size_t i = 0; is_complete && i < traces.count; i++) {
        is_complete = phases_find(&traces.each[i], loaded->setup.target, &report->phases[i]);
    }
    return is_complete ? REPLAY_SERVED : REPLAY_NO_HOST_MEMORY;
}

static command_status deliver(const char *program, const plan_options *options,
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
        return report_plan_json(stdout, report) ? COMMAND_YES : command_lack_memory(program);
    }
    report_plan_text(stdout, report);
    return COMMAND_YES;
}

static command_status plan(const char *program, const plan_options *options, subject *loaded)
{
    plan_report report = {
        .size = {.traces = loaded->traces, .setup = &loaded->setup},
        .header_path = options->output_path,
    };
    const replay_status made = make_plan(options, loaded, &report);
    progress_clear();
    command_status status = COMMAND_NO;
    if (made == REPLAY_SERVED) {
        status = deliver(program, options, &report);
    } else if (made != REPLAY_REFUSED || !report_size(options->prints_header ? stderr : stdout,
                                                      &report.size, options->json)) {
        status = command_lack_memory(program);
    }
    free(report.size.advice.results);
    free(report.phases);
    return status;
}

static command_status run(int argc, char **argv)
{
    plan_options options = {
        .extra_percent = PLAN_DEFAULT_EXTRA_PERCENT,
        .margin_percent = SIZING_DEFAULT_MARGIN_PERCENT,
    };
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(help, stdout);
        return COMMAND_YES;
    }
    subject loaded;
    if (!spares_inputs(argc, argv, &options) ||
        !subject_load(argv[0], &options.subject, argv + optind, (size_t)(argc - optind), &loaded)) {
        return COMMAND_ERROR;
    }
    const command_status status = plan(argv[0], &options, &loaded);
    subject_release(&loaded);
    return status;
}

const command plan_command = {
    .name = "plan",
    .summary = "Choose pools for the hot sizes and a heap for the rest, as a C header",
    .run = run,
};
