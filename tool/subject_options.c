#include "subject_options.h"

#include "byte_count.h"
#include "command.h"
#include "plan/planner.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int has_argument;
    int letter;     ///< Only -h and -o can be typed.
    unsigned extra; ///< Each subject_extra that admits it, or 0.
} all_options[] = {
    {"plan", required_argument, 'p', 0},
    {"alignment", required_argument, 'l', 0},
    {"checks", required_argument, 'c', 0},
    {"address", required_argument, 'd', 0},
    {"json", no_argument, 'j', 0},
    {"help", no_argument, 'h', 0},
    {"allocator", required_argument, 'a', TAKES_ALLOCATOR},
    {"heap", required_argument, 's', TAKES_HEAP},
    {"margin", required_argument, 'm', TAKES_MARGIN},
    {"html", required_argument, 'w', TAKES_PAGE},
    {"elf", required_argument, 'e', TAKES_PAGE},
    {"output", required_argument, 'o', TAKES_HEADER | TAKES_LIMITS},
    {"extra-ram", required_argument, 'x', TAKES_HEADER},
    {"any-order", no_argument, BOUND_ANY_ORDER, TAKES_LIMITS},
    {"peak", required_argument, BOUND_PEAK, TAKES_LIMITS},
    {"blocks", required_argument, BOUND_BLOCKS, TAKES_LIMITS},
    {"smallest", required_argument, BOUND_SMALLEST, TAKES_LIMITS},
    {"largest", required_argument, BOUND_LARGEST, TAKES_LIMITS},
    {"request-alignment", required_argument, BOUND_ALIGNMENT, TAKES_LIMITS},
    {"class", required_argument, BOUND_CLASS, TAKES_LIMITS},
};

enum {
    OPTION_COUNT = sizeof all_options / sizeof all_options[0]
};

/// What can be judged only once all the options are known.
typedef struct pending {
    const char *heap_size;
    bool has_extra_percent;
} pending;

static bool parse_allocator(const char *program, const char *name, const allocator_kind **kind)
{
    *kind = allocator_kind_named(name);
    if (*kind != NULL) {
        return true;
    }
    fprintf(stderr, "%s: --allocator `%s` is not one of", program, name);
    for (size_t i = 0; allocator_kinds[i] != NULL; i++) {
        fprintf(stderr, "%s %s", i == 0 ? "" : ",", allocator_kinds[i]->name);
    }
    fputs("; planned pools come from --plan FILE\n", stderr);
    return false;
}

/// A debugger prints an address without 0x too, and as a decimal number that would be another.
static bool parse_address(const char *text, uint64_t *address)
{
    const size_t digits = strlen(text) < 2 ? 0 : strspn(text + 2, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 16 || text[0] != '0' || (text[1] != 'x' && text[1] != 'X') ||
        text[2 + digits] != '\0') {
        return false;
    }
    *address = strtoull(text, NULL, 16);
    return *address != 0;
}

static bool take_option(const char *program, int letter, subject_options *options, pending *later)
{
    const char *const text = optarg != NULL ? optarg : "";
    uint64_t number = 0;
    const bool is_number = byte_count_parse(text, &number) == BYTE_COUNT_OK;
    switch (letter) {
    case 'a':
        return parse_allocator(program, text, &options->kind);
    case 'p':
        options->plan_path = text;
        return true;
    case 'l':
        options->alignment = (uint32_t)number;
        return command_expect(is_number && engine_has_alignment(number), program, "--alignment",
                              text, "4, 8, 16, 32 or 64");
    case 'c':
        options->has_checks = true;
        options->checks = (uint32_t)number;
        return command_expect(is_number && number <= ENGINE_MAX_CHECKS, program, "--checks", text,
                              "0, 1 or 2");
    case 'd':
        return command_expect(parse_address(text, &options->address), program, "--address", text,
                              "an address such as 0x20000100");
    case 's':
        later->heap_size = text;
        return true;
    case 'm':
        options->has_margin = true;
        return command_parse_percent(program, "--margin", text, &options->margin_percent);
    case 'x':
        later->has_extra_percent = true;
        return command_parse_percent(program, "--extra-ram", text, &options->extra_percent);
    case 'e':
        options->elf_path = text;
        return true;
    case 'w':
    case 'o':
        options->prints_header = letter == 'o' && strcmp(text, "-") == 0;
        options->output_path = options->prints_header ? NULL : text;
        return true;
    case 'j':
        options->json = true;
        return true;
    default:
        return bound_options_take(program, letter, text, &options->bound);
    }
}

/// As conflict_in, for what goes with --any-order.
static const char *conflict_with_bound(const subject_options *options)
{
    if (!options->bound.is_wanted) {
        const bool has_output = options->output_path != NULL || options->prints_header;
        return options->bound.has_limits || has_output ? "limits and -o go with --any-order" : NULL;
    }
    if (options->kind != &heap_kind || options->plan_path != NULL || options->address != 0) {
        return "--any-order is for Allot's heap, at any address, and chooses its own pools: leave "
               "out --allocator, --plan and --address";
    }
    return bound_options_conflict(&options->bound, options->trace_count != 0, options->has_margin);
}

/// Why the options cannot stand together, or NULL.
static const char *conflict_in(const subject_options *options, pending later, unsigned extras)
{
    const char *const with_bound =
        (extras & TAKES_LIMITS) != 0 ? conflict_with_bound(options) : NULL;
    if (with_bound != NULL) {
        return with_bound;
    }
    if (options->trace_count == 0 && !options->bound.is_wanted) {
        return "expected at least one TRACE";
    }
    if ((extras & TAKES_HEAP) != 0 && later.heap_size == NULL) {
        return "give the heap's size, as in --heap 96K";
    }
    if (options->plan_path != NULL && options->kind != &heap_kind) {
        return "--plan puts pools before the heap, not before another --allocator";
    }
    if (options->plan_path != NULL && later.has_extra_percent) {
        return "--plan keeps its pools, so --extra-ram has nothing to buy";
    }
    return options->prints_header && options->json ? "`-o -` and --json both want standard output"
                                                   : NULL;
}

static bool settle(const char *program, unsigned extras, pending later, subject_options *options)
{
    if ((extras & TAKES_SEVERAL_TRACES) == 0 && options->trace_count != 1) {
        fprintf(stderr, "%s: expected one TRACE, but got %zu\n", program, options->trace_count);
        return false;
    }
    const char *const conflict = conflict_in(options, later, extras);
    if (conflict != NULL) {
        fprintf(stderr, "%s: %s\n", program, conflict);
        return false;
    }
    options->kind = options->plan_path != NULL ? &planned_kind : options->kind;
    return later.heap_size == NULL ||
           command_parse_heap_size(program, later.heap_size, options->kind->min_bytes,
                                   options->kind->max_bytes, &options->heap_bytes);
}

bool subject_options_parse(int argc, char **argv, unsigned extras, subject_options *options)
{
    struct option known[OPTION_COUNT + 1] = {{NULL, 0, NULL, 0}};
    for (size_t i = 0, count = 0; i < OPTION_COUNT; i++) {
        if (all_options[i].extra == 0 || (all_options[i].extra & extras) != 0) {
            known[count++] = (struct option){all_options[i].name, all_options[i].has_argument, NULL,
                                             all_options[i].letter};
        }
    }
    *options = (subject_options){
        .kind = &heap_kind,
        .margin_percent = SIZING_DEFAULT_MARGIN_PERCENT,
        .extra_percent = PLAN_DEFAULT_EXTRA_PERCENT,
        .bound.limits.totals = LIMITS_NONE,
    };
    pending later = {NULL, false};
    const char *const letters = (extras & (TAKES_HEADER | TAKES_LIMITS)) != 0 ? "ho:" : "h";
    for (int letter = 0; (letter = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
        options->help = letter == 'h';
        if (options->help || !take_option(argv[0], letter, options, &later)) {
            return options->help;
        }
    }
    options->trace_paths = argv + optind;
    options->trace_count = (size_t)(argc - optind);
    return settle(argv[0], extras, later, options);
}
