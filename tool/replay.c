/// `allot replay`: does this trace fit in this heap?
#include "engine/replay.h"
#include "command.h"
#include "html/replay_page.h"
#include "page_options.h"
#include "report/progress.h"
#include "report/replay.h"
#include "subject.h"

#include <getopt.h>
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

typedef struct replay_options {
    subject_options subject;
    size_t heap_bytes;
    page_options page;
    bool json;
    bool help;
} replay_options;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, replay_options *options)
{
    static const struct option known[] = {
        {"heap", required_argument, NULL, 's'},
        SUBJECT_ALLOCATOR_OPTION,
        SUBJECT_OPTIONS,
        {"elf", required_argument, NULL, 'e'},
        {"html", required_argument, NULL, 'w'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    const char *size = NULL;
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 's':
            size = optarg;
            break;
        case 'e':
            options->page.elf_path = optarg;
            break;
        case 'w':
            options->page.html_path = optarg;
            break;
        case 'j':
            options->json = true;
            break;
        case 'h':
            options->help = true;
            return true;
        default:
            if (!subject_parse_option(argv[0], option, &options->subject)) {
                return false;
            }
        }
    }

    if (argc - optind != 1) {
        fprintf(stderr, "%s: expected one TRACE, but got %d\n", argv[0], argc - optind);
        return false;
    }
    if (size == NULL) {
        fprintf(stderr, "%s: give the heap's size, as in --heap 96K\n", argv[0]);
        return false;
    }
    const allocator_kind *const kind = subject_kind(&options->subject);
    return command_parse_heap_size(argv[0], size, kind->min_bytes, kind->max_bytes,
                                   &options->heap_bytes);
}

static command_status replay(const char *program, const replay_options *options, subject *loaded)
{
    const trace_log *const trace = loaded->traces.each;
    replay_result result;
    const replay_status status =
        replayer_run(&loaded->runner, trace, &loaded->setup, options->heap_bytes, &result);
    progress_clear();
    if (status == REPLAY_NO_HOST_MEMORY) {
        return command_lack_memory(program);
    }
    if (options->page.html_path != NULL &&
        !html_write_replay(program, options->page.html_path, loaded, &result)) {
        return COMMAND_ERROR;
    }
    if (!options->json) {
        report_replay_text(stdout, trace, &result);
    } else if (!report_replay_json(stdout, trace, &result)) {
        return command_lack_memory(program);
    }
    return result.verdict == REPLAY_FITS ? COMMAND_YES : COMMAND_NO;
}

static command_status run(int argc, char **argv)
{
    replay_options options = {0};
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
    const command_status status = replay(argv[0], &options, &loaded);
    subject_release(&loaded);
    return status;
}

const command replay_command = {
    .name = "replay",
    .summary = "Run a trace in a heap of a given size: does it fit, and if not, why?",
    .run = run,
};
