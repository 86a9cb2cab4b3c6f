/// `allot compare`: which allocator suits this trace?
#include "report/compare.h"
#include "command.h"
#include "html/compare_page.h"
#include "report/json.h"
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

static command_status compare(const char *program, const subject_options *options, subject *loaded)
{
    comparison result;
    comparison_run(&loaded->runner, loaded->traces.each, &loaded->setup, &result);
    progress_clear();
    if (options->output_path != NULL &&
        !html_write_compare(program, options->output_path, &loaded->runner, &result)) {
        return COMMAND_ERROR;
    }
    if (options->json) {
        write_json(stdout, report_compare_json(&result));
    } else {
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
    static const subject_command which = {help, TAKES_PAGE, compare};
    return subject_run(&which, argc, argv);
}

const command compare_command = {
    .name = "compare",
    .summary = "Set every allocator side by side on a trace: RAM, waste and longest search",
    .run = run,
};
