/// `allot record`: what does this Linux program ask of malloc?
#include "report/record.h"
#include "base/output_file.h"
#include "command.h"
#include "record/program.h"
#include "report/json.h"

#include <getopt.h>

static const char help[] =
    "Usage: allot record -o FILE [--children] [--time] [--json] -- PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs a dynamically linked Linux program, and records each call that any of its threads\n"
    "makes to the malloc family, for the other commands to read. The recording survives a crash.\n"
    "\n"
    "  -o, --output FILE  Where the recording goes.\n"
    "  --children         Record its child processes too, in FILE.1, FILE.2 and so on.\n"
    "  --time             Give each event a time, in microseconds.\n"
    "  --json             Print the summary as JSON. Either way it goes to standard error.\n"
    "  -h, --help         Print this help.\n"
    "\n"
    "Exit status: the program's own, or 2 if there is no recording.\n"
    "\n"
    "Example:\n"
    "  allot record -o sort.allot -- sort README.md\n"
    "  allot size sort.allot\n";

typedef struct record_options {
    const char *path;
    record_request request;
    bool json;
    bool help;
} record_options;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, record_options *options)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'}, {"children", no_argument, NULL, 'c'},
        {"time", no_argument, NULL, 't'},         {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0},
    };
    // The plus leaves the program's own options alone, even without the two dashes.
    for (int option = 0; (option = getopt_long(argc, argv, "+o:h", known, NULL)) != -1;) {
        if (option == '?' || option == 'h') {
            options->help = option == 'h';
            return options->help;
        }
        options->path = option == 'o' ? optarg : options->path;
        options->request.children = options->request.children || option == 'c';
        options->request.time = options->request.time || option == 't';
        options->json = options->json || option == 'j';
    }
    const char *path = options->path;
    if (path == NULL || path[0] == '\0' || (path[0] == '-' && path[1] == '\0')) {
        fprintf(stderr, "%s: name a file for the recording, as in -o run.allot\n", argv[0]);
        return false;
    }
    if (optind == argc) {
        fprintf(stderr, "%s: name the program to run, after --\n", argv[0]);
        return false;
    }
    return true;
}

static command_status run(int argc, char **argv)
{
    record_options options = {0};
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(help, stdout);
        return COMMAND_YES;
    }
    record_path program;
    record_path library;
    if (!record_find_program(argv[0], argv[optind], &program) ||
        !record_find_library(argv[0], &library) ||
        !output_file_spares(argv[0], options.path, program.text) ||
        !output_file_spares(argv[0], options.path, "-")) {
        return COMMAND_ERROR;
    }
    options.request.program = program.text;
    options.request.library = library.text;

    record_spool spool = {.command = argv[0], .arguments = argv + optind, .path = options.path};
    record_outcome outcome;
    const bool is_recorded =
        record_spool_open(&spool) && record_run(&options.request, &spool, &outcome);
    if (is_recorded && options.json) {
        write_json(stderr, report_record_json(&spool, &outcome));
    } else if (is_recorded) {
        report_record_text(stderr, &spool, &outcome);
    }
    record_spool_release(&spool);
    if (is_recorded) {
        record_end_as(outcome.wait_status);
    }
    return COMMAND_ERROR;
}

const command record_command = {
    .name = "record",
    .summary = "Run a Linux program, and record its calls to malloc as a trace",
    .run = run,
};
