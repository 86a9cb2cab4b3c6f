/// `allot lab`: what does each call do to a heap?
#include "report/lab.h"
#include "command.h"
#include "report/json.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <unistd.h>

static void print_help(void)
{
    printf("Usage: allot lab [NAME | FILE [--heap SIZE]] [--json]\n"
           "\n"
           "Makes a few calls on FreeRTOS heap_4's algorithm and on Allot's heap, and after each\n"
           "shows the address, the header, the free blocks and a map of the memory. Without an\n"
           "argument, lists the experiments.\n"
           "\n"
           "  NAME         An experiment.\n"
           "  FILE         A trace of at most %u events, or - for standard input:\n"
           "               `a ID SIZE` allocates, `r ID SIZE` reallocates and `f ID` frees.\n"
           "  --heap SIZE  heap_4's array, such as 512 or 4K. Allot's heap gets as much room for\n"
           "               blocks. The default is about twice what the trace needs.\n"
           "  --json       Print the result as JSON.\n"
           "  -h, --help   Print this help.\n"
           "\n"
           "Exit status: 0, or 1 if a request from FILE fails on either heap, or 2 on an error.\n"
           "\n"
           "Example:\n"
           "  allot lab heap_4\n"
           "  printf 'a 1 100\\na 2 20\\nf 1\\na 3 60\\n' | allot lab - --heap 256\n",
           LAB_MAX_CALLS);
}

typedef struct lab_options {
    const char *program;
    const char *subject; ///< NAME, FILE or NULL.
    const lab_script *experiment;
    size_t array_bytes; ///< 0 if not given.
    bool json;
    bool help;
} lab_options;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, lab_options *options)
{
    static const struct option known[] = {
        {"json", no_argument, NULL, 'j'},
        {"heap", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        options->json |= option == 'j';
        options->help = option == 'h';
        if (option == '?' || option == 'h') {
            return options->help;
        }
        if (option == 's' && !command_parse_heap_size(argv[0], optarg, LAB_MIN_ARRAY_BYTES,
                                                      LAB_MAX_ARRAY_BYTES, &options->array_bytes)) {
            return false;
        }
    }
    if (argc - optind > 1) {
        fprintf(stderr, "%s: expected one NAME or FILE, but got %d\n", argv[0], argc - optind);
        return false;
    }
    options->subject = argv[optind];
    options->experiment = options->subject == NULL ? NULL : lab_experiment_named(options->subject);
    if (options->array_bytes != 0 && (options->subject == NULL || options->experiment != NULL)) {
        fprintf(stderr, "%s: --heap goes with a FILE; an experiment has its own size\n", argv[0]);
        return false;
    }
    return true;
}

static command_status report(const lab_result *result, const lab_options *options)
{
    if (options->json) {
        write_json(stdout, report_lab_json(result));
    } else {
        report_lab_text(stdout, result);
    }
    return options->experiment != NULL || lab_fits(result) ? COMMAND_YES : COMMAND_NO;
}

static command_status run_script(const lab_script *script, const lab_options *options)
{
    lab_result result;
    command_status status = COMMAND_ERROR;
    if (lab_run(script, &result)) {
        status = report(&result, options);
    } else {
        fprintf(stderr, "%s: this computer cannot run the lab: %s\n", options->program,
                strerror(errno));
    }
    lab_release(&result);
    return status;
}

static command_status run_file(const lab_options *options)
{
    const char *const path = options->subject;
    if (strcmp(path, "-") != 0 && access(path, F_OK) != 0 && errno == ENOENT) {
        fprintf(stderr,
                "%s: `%s` is neither an experiment nor a file; `%s` lists the experiments\n",
                options->program, path, options->program);
        return COMMAND_ERROR;
    }
    trace_log trace;
    trace_error error;
    if (!trace_read_script(path, LAB_MAX_CALLS, &trace, &error)) {
        trace_print_error(stderr, &error);
        return COMMAND_ERROR;
    }
    lab_call calls[LAB_MAX_CALLS];
    const lab_script script = lab_script_of_trace(&trace, options->array_bytes, calls);
    const command_status status = run_script(&script, options);
    trace_release(&trace);
    return status;
}

static command_status run(int argc, char **argv)
{
    lab_options options = {.program = argv[0]};
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        print_help();
        return COMMAND_YES;
    }
    if (options.subject != NULL) {
        return options.experiment != NULL ? run_script(options.experiment, &options)
                                          : run_file(&options);
    }
    if (options.json) {
        write_json(stdout, report_experiments_json());
    } else {
        report_experiments_text(stdout);
    }
    return COMMAND_YES;
}

const command lab_command = {
    .name = "lab",
    .summary = "See what each call does to a heap: the classic experiments, or your own",
    .run = run,
};
