/// `allot compare`: which allocator suits this trace?
#include "report/compare.h"
#include "command.h"
#include "html/compare_page.h"
#include "page_options.h"
#include "report/progress.h"
#include "subject.h"

static const char help[] =
    "Usage: allot compare TRACE [OPTION...]\n"
    "\n"
    "Runs TRACE on every allocator, FreeRTOS's heap_4 included. Prints the RAM that each needs,\n"
    "how much of it goes on headers, padding and holes, and its longest search.\n"
    "\n"
    "  TRACE             A file, or - for standard input.\n"
    "  --plan FILE       Use the pools of this header, and not ones fitted to TRACE.\n" //
    SUBJECT_TARGET_HELP                                                                 //
    "  --elf PROGRAM     Show call sites as function and line on the page.\n"
    "  --html FILE       Also write the result, with pictures, as a page that works offline.\n"
    "  --json            Print the result as JSON.\n"
    "  -h, --help        Print this help.\n"
    "\n"
    "Exit status: 0 if some allocator serves the trace, 1 if none can, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot compare traces/lua.trace\n";

typedef struct compare_options {
    subject_options subject;
    page_options page;
    bool json;
    bool help;
} compare_options;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, compare_options *options)
{
    static const struct option known[] = {
        SUBJECT_OPTIONS,
        {"elf", required_argument, NULL, 'e'},
        {"html", required_argument, NULL, 'w'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == 'h') {
            options->help = true;
            return true;
        }
        if (option == 'j') {
            options->json = true;
        } else if (option == 'e') {
            options->page.elf_path = optarg;
        } else if (option == 'w') {
            options->page.html_path = optarg;
        } else if (!subject_parse_option(argv[0], option, &options->subject)) {
            return false;
        }
    }
    if (argc - optind != 1) {
        fprintf(stderr, "%s: expected one TRACE, but got %d\n", argv[0], argc - optind);
        return false;
    }
    return true;
}

static command_status compare(const char *program, const compare_options *options, subject *loaded)
{
    comparison result;
    const bool is_complete =
        comparison_run(&loaded->runner, loaded->traces.each, &loaded->setup, &result);
    progress_clear();
    if (is_complete && options->page.html_path != NULL &&
        !html_write_compare(program, options->page.html_path, &loaded->runner, &result)) {
        return COMMAND_ERROR;
    }
    if (!is_complete || (options->json && !report_compare_json(stdout, &result))) {
        return command_lack_memory(program);
    }
    if (!options->json) {
        report_compare_text(stdout, &result);
    }
    for (size_t i = 0; i < COMPARISON_ROWS; i++) {
        if (result.rows[i].status == REPLAY_SERVED) {
            return COMMAND_YES;
        }
    }
    return COMMAND_NO;
}

static command_status run(int argc, char **argv)
{
    compare_options options = {0};
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(help, stdout);
        return COMMAND_YES;
    }
    subject loaded;
    if (!page_load_subject(argv[0], &options.page, &options.subject, argv[optind], &loaded)) {
        return COMMAND_ERROR;
    }
    const command_status status = compare(argv[0], &options, &loaded);
    subject_release(&loaded);
    return status;
}

const command compare_command = {
    .name = "compare",
    .summary = "Set every allocator side by side on a trace: RAM, waste and longest search",
    .run = run,
};
