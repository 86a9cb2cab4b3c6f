/// `allot size`: how large must the heap be for these traces?
#include "report/size.h"
#include "bound_answer.h"
#include "command.h"
#include "report/json.h"
#include "report/progress.h"
#include "subject.h"

#include <stdlib.h>

static const char help[] =
    "Usage: allot size TRACE... [--allocator NAME | --plan FILE] [OPTION...]\n"
    "       allot size --any-order (TRACE... | LIMIT...) [-o FILE] [OPTION...]\n"
    "\n"
    "Finds the smallest heap, to 0.1%, that serves every TRACE, and a roomier one to use.\n"
    "Both are verified by replay. They hold for these traces only.\n"
    "\n"
    "  TRACE             A file, or - for standard input.\n" SUBJECT_ALLOCATOR_HELP
    "  --margin PERCENT  How much roomier the recommended size is. The default is 10.\n" //
    SUBJECT_TARGET_HELP                                                                  //
    "  --json            Print the result as JSON.\n"
    "  -h, --help        Print this help.\n"
    "\n" BOUND_HELP "\n"
    "Exit status: 0 if there is such a heap, 1 if none can serve the traces, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot size traces/freertos-gateway.trace traces/mbedtls.trace\n"
    "  allot size --any-order --peak 20K --blocks 100 --largest 1500 -o plan.h\n";

static command_status advise(const char *program, const subject_options *options, subject *loaded)
{
    if (options->bound.is_wanted) {
        return bound_answer(program, options, loaded);
    }
    const size_report report = {
        .traces = loaded->traces,
        .setup = &loaded->setup,
        .advice = sizing_advise(&loaded->runner, loaded->traces, &loaded->setup,
                                sizing_smallest(&loaded->runner, loaded->traces, &loaded->setup),
                                options->margin_percent),
    };
    progress_clear();
    if (options->json) {
        write_json(stdout, report_size_json(&report));
    } else {
        report_size_text(stdout, &report);
    }
    free(report.advice.results);
    return report.advice.smallest.status == REPLAY_SERVED ? COMMAND_YES : COMMAND_NO;
}

static command_status run(int argc, char **argv)
{
    static const subject_command which = {
        help, TAKES_ALLOCATOR | TAKES_MARGIN | TAKES_SEVERAL_TRACES | TAKES_LIMITS, advise};
    return subject_run(&which, argc, argv);
}

const command size_command = {
    .name = "size",
    .summary = "Find the smallest heap that serves some traces, and a roomier one to use",
    .run = run,
};
