/// `allot size`: how large must the heap be for these traces?
#include "report/size.h"
#include "command.h"
#include "report/progress.h"
#include "subject.h"

#include <stdlib.h>

static const char help[] =
    "Usage: allot size TRACE... [--allocator NAME | --plan FILE] [OPTION...]\n"
    "\n"
    "Finds the smallest heap, to 0.1%, that serves every TRACE, and a roomier one to use.\n"
    "Both are verified by replay. They hold for these traces only.\n"
    "\n"
    "  TRACE             A file, or - for standard input.\n" SUBJECT_ALLOCATOR_HELP
    "  --margin PERCENT  How much roomier the recommended size is. The default is 10.\n" //
    SUBJECT_TARGET_HELP                                                                  //
    "  --json            Print the result as JSON.\n"
    "  -h, --help        Print this help.\n"
    "\n"
    "Exit status: 0 if there is such a heap, 1 if none can serve the traces, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot size traces/freertos-gateway.trace traces/mbedtls.trace\n";

typedef struct size_options {
    subject_options subject;
    uint32_t margin_percent;
    bool json;
    bool help;
} size_options;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, size_options *options)
{
    static const struct option known[] = {
        SUBJECT_ALLOCATOR_OPTION,
        SUBJECT_OPTIONS,
        {"margin", required_argument, NULL, 'm'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    bool is_good = true;
    for (int option = 0; is_good && (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'h') {
            options->help = true;
            return true;
        }
        if (option == 'j') {
            options->json = true;
        } else if (option == 'm') {
            is_good = command_parse_percent(argv[0], "--margin", optarg, &options->margin_percent);
        } else {
            is_good = subject_parse_option(argv[0], option, &options->subject);
        }
    }
    return is_good && command_expect_traces(argv[0], argc - optind);
}

static command_status advise(const char *program, const size_options *options, subject *loaded)
{
    const size_report report = {
        .traces = loaded->traces,
        .setup = &loaded->setup,
        .advice =
            sizing_advise(&loaded->runner, loaded->traces, &loaded->setup, options->margin_percent),
    };
    progress_clear();
    const replay_status status = report.advice.smallest.status;
    const bool is_reported =
        status != REPLAY_NO_HOST_MEMORY && report_size(stdout, &report, options->json);
    free(report.advice.results);
    if (!is_reported) {
        return command_lack_memory(program);
    }
    return status == REPLAY_SERVED ? COMMAND_YES : COMMAND_NO;
}

static command_status run(int argc, char **argv)
{
    size_options options = {.margin_percent = SIZING_DEFAULT_MARGIN_PERCENT};
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(help, stdout);
        return COMMAND_YES;
    }
    subject loaded;
    if (!subject_load(argv[0], &options.subject, argv + optind, (size_t)(argc - optind), &loaded)) {
        return COMMAND_ERROR;
    }
    const command_status status = advise(argv[0], &options, &loaded);
    subject_release(&loaded);
    return status;
}

const command size_command = {
    .name = "size",
    .summary = "Find the smallest heap that serves some traces, and a roomier one to use",
    .run = run,
};
