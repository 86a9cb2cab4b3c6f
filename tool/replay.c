/// `allot replay`: does this trace fit in this heap?
#include "engine/replay.h"
#include "command.h"
#include "html/replay_page.h"
#include "report/json.h"
#include "report/progress.h"
#include "report/replay.h"
#include "subject.h"

#include <stdio.h>

static const char help[] =
    "Usage: allot replay TRACE --heap SIZE [--allocator NAME | --plan FILE] [OPTION...]\n"
    "\n"
    "Runs TRACE on an allocator, laid out as on the target. Prints peak use and\n"
    "fragmentation, or the event that failed and why.\n"
    "\n"
    "  TRACE             A file, or - for standard input: a recording, an mtrace log, or text\n"
    "                    in which `a ID SIZE` allocates, `r ID SIZE` reallocates and `f ID` "
    "frees.\n"
    "  --heap SIZE       The allocator's memory: 98304, 0x18000, 96K or 1.5M (K is 1024).\n" //
    SUBJECT_ALLOCATOR_HELP SUBJECT_TARGET_HELP                                               //
    "  --elf PROGRAM     Show call sites as function and line.\n"
    "  --html FILE       Also write the result, with pictures, as a page that works offline.\n"
    "  --json            Print the result as JSON.\n"
    "  -h, --help        Print this help.\n"
    "\n"
    "Exit status: 0 if the trace fits, 1 if it does not, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot replay traces/freertos-gateway.trace --heap 96K --allocator heap_4\n";

static command_status replay(const char *program, const subject_options *options, subject *loaded)
{
    const trace_log *const trace = loaded->traces.each;
    replay_result result;
    replayer_run(&loaded->runner, trace, &loaded->setup, options->heap_bytes, &result);
    progress_clear();
    if (options->output_path != NULL &&
        !html_write_replay(program, options->output_path, &loaded->runner, trace, &loaded->setup,
                           &result)) {
        return COMMAND_ERROR;
    }
    if (options->json) {
        write_json(stdout, report_replay_json(trace, &result));
    } else {
        report_replay_text(stdout, trace, &result);
    }
    return result.verdict == REPLAY_FITS ? COMMAND_YES : COMMAND_NO;
}

static command_status run(int argc, char **argv)
{
    static const subject_command which = {help, TAKES_ALLOCATOR | TAKES_HEAP | TAKES_PAGE, replay};
    return subject_run(&which, argc, argv);
}

const command replay_command = {
    .name = "replay",
    .summary = "Run a trace in a heap of a given size: does it fit, and if not, why?",
    .run = run,
};
