/// `allot wcet`: how long can this function take, on how much stack, with interrupts masked for how
/// long?
#include "report/wcet.h"
#include "base/array.h"
#include "command.h"
#include "report/json.h"
#include "wcet/firmware.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: allot wcet PROGRAM [FUNCTION...] [--fault NAME]... [--hook NAME]... [--json]\n"
    "\n"
    "Bounds each function, with all that it calls, from its Arm or Thumb machine code: the "
    "longest\n"
    "path in instructions and modelled cycles, the deepest stack, and the longest stretch with\n"
    "interrupts masked. What cannot be bounded is reported with its address.\n"
    "\n"
    "  PROGRAM       A linked ELF file with its symbols. Build it with -g to see source lines.\n"
    "  FUNCTION      A symbol: in C++, the mangled name. With none, every function.\n"
    "  --fault NAME  Exclude every path into this function, as for allot_on_fault.\n"
    "  --hook NAME   Count this function as empty, as for allot_on_out_of_memory.\n"
    "  --json        Print the result as JSON.\n"
    "  -h, --help    Print this help.\n"
    "\n"
    "Exit status: 0 if every figure has a bound, 1 if not, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot wcet firmware.elf allot_heap_alloc allot_heap_free\n";

typedef struct wcet_options {
    const char *path;
    char **names;
    size_t name_count;
    exclusion *exclusions;
    size_t exclusion_count;
    bool json;
    bool help;
} wcet_options;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, wcet_options *options)
{
    static const struct option known[] = {
        {"fault", required_argument, NULL, 'f'},
        {"hook", required_argument, NULL, 'k'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == '?') {
            return false;
        }
        if (option == 'f' || option == 'k') {
            APPEND(options->exclusions, options->exclusion_count,
                   (exclusion){optarg, option == 'f' ? ROLE_FAULT_HANDLER : ROLE_HOOK});
        }
        options->json |= option == 'j';
        options->help |= option == 'h';
    }
    if (optind == argc) {
        if (!options->help) {
            fprintf(stderr, "%s: expected a PROGRAM\n", argv[0]);
        }
        return options->help;
    }
    options->path = argv[optind];
    options->names = argv + optind + 1;
    options->name_count = (size_t)(argc - optind - 1);
    return true;
}

/// Lists the C++ functions whose mangled names have the last part of `name`. False if there is
/// none.
static bool suggest_mangled(const code_map *code, const char *name)
{
    int end = (int)strcspn(name, "(<");
    int start = end;
    while (start > 0 && name[start - 1] != ':') {
        start--;
    }
    char part[256];
    snprintf(part, sizeof part, "%d%.*s", end - start, end - start, name + start);
    const char *heading = "a C++ function goes by its mangled name:\n";
    for (size_t i = 0; i < code->function_count && start < end; i++) {
        const char *each = code->functions[i].raw_name;
        if (strncmp(each, "_Z", 2) == 0 && strstr(each, part) != NULL) {
            fprintf(stderr, "%s  %s\n", heading, elf_name_of(each).text);
            heading = "";
        }
    }
    return heading[0] == '\0';
}

static bool require_function(const char *path, const code_map *code, const char *name)
{
    for (size_t i = 0; i < code->function_count; i++) {
        if (elf_name_is_version_of(code->functions[i].raw_name, name)) {
            return true;
        }
    }
    fprintf(stderr, "%s: no function is called `%s`: ", path, elf_name_of(name).text);
    if (!suggest_mangled(code, name)) {
        fputs("it may have been inlined, or left out as unused\n", stderr);
    }
    return false;
}

static bool require_functions(const wcet_options *options, const code_map *code)
{
    bool has_all = true;
    for (size_t i = 0; i < options->name_count; i++) {
        has_all &= require_function(options->path, code, options->names[i]);
    }
    for (size_t i = 0; i < options->exclusion_count; i++) {
        has_all &= require_function(options->path, code, options->exclusions[i].name);
    }
    return has_all;
}

static void choose(wcet_results *results, const code_function *function)
{
    APPEND(results->functions, results->count, (bounded_function){.function = function});
}

/// Every static of that name, or failing that every copy that the compiler made of it.
static void choose_named(wcet_results *results, const char *name)
{
    const code_map *code = results->code;
    const size_t before = results->count;
    for (int takes_copies = 0; takes_copies <= 1 && results->count == before; takes_copies++) {
        for (size_t i = 0; i < code->function_count; i++) {
            const code_function *each = &code->functions[i];
            if (takes_copies ? elf_name_is_version_of(each->raw_name, name)
                             : strcmp(each->raw_name, name) == 0) {
                choose(results, each);
            }
        }
    }
}

static command_status report(const char *command_name, const wcet_options *options,
                             wcet_results *results)
{
    const code_map *code = results->code;
    analysis *functions = analysis_open(code);
    if (functions == NULL) {
        fprintf(stderr, "%s: this computer's Capstone cannot decode Arm code\n", command_name);
        return COMMAND_ERROR;
    }
    for (size_t i = 0; i < options->name_count; i++) {
        choose_named(results, options->names[i]);
    }
    for (size_t i = 0; i < code->function_count && results->is_whole_program; i++) {
        choose(results, &code->functions[i]);
    }
    command_status status = COMMAND_YES;
    for (size_t i = 0; i < results->count; i++) {
        bounded_function *each = &results->functions[i];
        each->bounds = analysis_bound(functions, each->function->entry);
        status = each->bounds.unbounded != 0 ? COMMAND_NO : status;
    }
    analysis_close(functions);
    locate_remarks(results);
    if (options->json) {
        write_json(stdout, report_wcet_json(results));
    } else {
        report_wcet_text(stdout, results);
    }
    for (size_t i = 0; i < results->count; i++) {
        free(results->functions[i].bounds.remarks);
    }
    free(results->functions);
    free(results->remarks);
    return status;
}

static command_status examine(const char *command_name, const wcet_options *options)
{
    const char *problem = NULL;
    code_map code = {0};
    elf_program *program = elf_program_open(options->path, &problem);
    if (program != NULL) {
        problem = firmware_map(program, options->exclusions, options->exclusion_count, &code);
    }
    command_status status = COMMAND_ERROR;
    if (problem != NULL) {
        fprintf(stderr, "%s: %s\n", options->path, problem);
    } else if (require_functions(options, &code)) {
        wcet_results results = {program, &code, .is_whole_program = options->name_count == 0};
        status = report(command_name, options, &results);
    }
    firmware_release(&code);
    elf_program_close(program);
    return status;
}

static command_status run(int argc, char **argv)
{
    wcet_options options = {0};
    command_status status = COMMAND_YES;
    if (!parse_options(argc, argv, &options)) {
        status = command_point_to_help(argv[0]);
    } else if (options.help) {
        fputs(help, stdout);
    } else {
        status = examine(argv[0], &options);
    }
    free(options.exclusions);
    return status;
}

const command wcet_command = {
    .name = "wcet",
    .summary = "Bound a firmware's time, stack and masked time, from its machine code",
    .run = run,
};
