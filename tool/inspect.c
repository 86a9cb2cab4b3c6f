/// `allot inspect`: why did this allocation fail, or what damaged this heap?
#include "report/inspect.h"
#include "base/array.h"
#include "base/output_file.h"
#include "byte_count.h"
#include "command.h"
#include "dump/examine.h"
#include "html/inspect_page.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: allot inspect DUMP[@ADDRESS]... [--elf PROGRAM] [--wanted SIZE] [--json]\n"
    "\n"
    "Finds the allocators in a dump of RAM, and says whether they are healthy, exhausted,\n"
    "fragmented or corrupt. Shows their maps, statistics, call sites and leaks.\n"
    "\n"
    "  DUMP            Raw RAM, Intel HEX or an ELF core. Give several for several banks.\n"
    "  DUMP@ADDRESS    Raw RAM from a hex ADDRESS, for a file with no allocator that says it.\n"
    "  --base ADDRESS  The same, for a single DUMP.\n"
    "  --elf PROGRAM   For names and leaks, and to find FreeRTOS's heap_4 or heap_5.\n"
    "  --wanted SIZE   Ask why a request of this size fails. heap_4 keeps no record of one.\n"
    "  --whole-ram     The dump has all statics and stacks: look for leaks even without --elf.\n"
    "  --registers PC,SP[,OTHER...]\n"
    "                  A stopped core's registers, in hex, for a DUMP without them. Once a core.\n"
    "  --blocks        List every block.\n"
    "  --list-missing  Print only the start and end of each range that the dump should have too.\n"
    "  --html FILE     Also write the result, with pictures, as a page that works offline.\n"
    "  --json          Print the result as JSON.\n"
    "  -h, --help      Print this help.\n"
    "\n"
    "Exit status: 0 if all is healthy, 1 if not, 2 on an error or if there is no allocator.\n"
    "\n"
    "Example:\n"
    "  (gdb) dump binary memory ram.bin 0x20000000 0x20020000\n"
    "  allot inspect ram.bin --elf firmware.elf\n";

typedef struct inspect_options {
    char **dumps;
    size_t dump_count;
    const char *base;
    const char *program_path;
    const char *html_path;
    dump_image *image; ///< Takes the registers.
    examine_options examine;
    bool lists_blocks;
    bool lists_missing;
    bool json;
    bool help;
} inspect_options;

static bool parse_wanted(const char *program, const char *text, examine_options *options)
{
    uint64_t bytes = 0;
    const bool is_size = byte_count_parse(text, &bytes) == BYTE_COUNT_OK && bytes - 1 < UINT32_MAX;
    options->has_wanted = true;
    options->wanted_bytes = (size_t)bytes;
    return command_expect(is_size, program, "--wanted", text,
                          "a size such as 2077 or 2K, from 1 byte to under 4G");
}

static bool parse_registers(const char *program, const char *text, core_facts *core)
{
    uint64_t first[2] = {0};
    size_t count = 0;
    for (char *end = NULL; end == NULL || *end == ','; count++) {
        const char *const start = end == NULL ? text : end + 1;
        errno = 0;
        const uint64_t value = strtoull(start, &end, 16);
        if (!isxdigit((unsigned char)*start) || errno != 0 ||
            (*end != ',' && (*end != '\0' || count == 0))) {
            fprintf(stderr, "%s: --registers `%s` is not a list such as 0x8000124,0x20007f80\n",
                    program, text);
            return false;
        }
        if (count < 2) {
            first[count] = value;
        }
        APPEND(core->register_words, core->register_word_count, (uint32_t)value);
        APPEND(core->register_words, core->register_word_count, (uint32_t)(value >> 32));
    }
    APPEND(core->threads, core->thread_count, (stopped_thread){.pc = first[0], .sp = first[1]});
    return true;
}

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, inspect_options *options)
{
    static const struct option known[] = {
        {"base", required_argument, NULL, 'b'},
        {"elf", required_argument, NULL, 'e'},
        {"wanted", required_argument, NULL, 'w'},
        {"whole-ram", no_argument, NULL, 'r'},
        {"blocks", no_argument, NULL, 'l'},
        {"list-missing", no_argument, NULL, 'm'},
        {"html", required_argument, NULL, 'p'},
        {"json", no_argument, NULL, 'j'},
        {"registers", required_argument, NULL, 'g'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        options->base = option == 'b' ? optarg : options->base;
        options->program_path = option == 'e' ? optarg : options->program_path;
        options->html_path = option == 'p' ? optarg : options->html_path;
        options->examine.is_whole_ram |= option == 'r';
        options->lists_blocks |= option == 'l';
        options->lists_missing |= option == 'm';
        options->json |= option == 'j';
        options->help |= option == 'h';
        if (option == '?' || (option == 'w' && !parse_wanted(argv[0], optarg, &options->examine)) ||
            (option == 'g' && !parse_registers(argv[0], optarg, &options->image->core))) {
            return false;
        }
    }
    options->dumps = argv + optind;
    options->dump_count = (size_t)(argc - optind);
    if (options->dump_count == 0 && !options->help &&
        !(options->lists_missing && options->program_path != NULL)) {
        fprintf(stderr, "%s: expected a DUMP\n", argv[0]);
        return false;
    }
    if (options->base != NULL && options->dump_count != 1) {
        fprintf(stderr, "%s: --base is for one DUMP: give several as DUMP@ADDRESS\n", argv[0]);
        return false;
    }
    return true;
}

/// Hex, with or without 0x, as debuggers and linker maps print it.
static bool parse_address(const char *text, dump_file *file, dump_error *error)
{
    char *end = NULL;
    file->base = strtoull(text, &end, 16);
    file->has_base = true;
    return (isxdigit((unsigned char)*text) && *end == '\0' && file->base < MEMORY_ADDRESS_LIMIT) ||
           DUMP_FAIL(error, "`%s` is not an address such as 0x20000000", text);
}

static bool load_dumps(const inspect_options *options, const elf_program *program,
                       dump_image *image, dump_error *error)
{
    for (size_t i = 0; i < options->dump_count; i++) {
        dump_file file = {.path = options->dumps[i]};
        const char *base = options->base;
        char *sign = strrchr(options->dumps[i], '@');
        // A file may have the sign in its own name.
        if (base == NULL && sign != NULL && isxdigit((unsigned char)sign[1]) &&
            access(file.path, F_OK) != 0) {
            *sign = '\0';
            base = sign + 1;
        }
        if ((base != NULL && !parse_address(base, &file, error)) ||
            !image_load(image, file, program, error)) {
            return false;
        }
    }
    return memory_settle(&image->memory, error);
}

static void print_ranges(const address_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf("0x%" PRIx64 " 0x%" PRIx64 "\n", ranges[i].start, range_end(ranges[i]));
    }
}

static command_status list_missing(const dump_findings *findings)
{
    print_ranges(findings->missing_roots, findings->missing_root_count);
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        print_ranges(allocator->missing, allocator->is_stale ? 0 : allocator->missing_count);
    }
    return COMMAND_YES;
}

/// The dumps' names have lost their addresses by now.
static bool write_page(const char *program, const inspect_options *options,
                       const dump_findings *findings)
{
    for (size_t i = 0; i < options->dump_count; i++) {
        if (!output_file_spares(program, options->html_path, options->dumps[i])) {
            return false;
        }
    }
    return output_file_spares(program, options->html_path, options->program_path) &&
           html_write_inspect(program, options->html_path, options->dumps[0], findings);
}

static command_status report(const char *program, const inspect_options *options,
                             const dump_findings *findings)
{
    if (options->lists_missing) {
        return list_missing(findings);
    }
    if (options->html_path != NULL && !write_page(program, options, findings)) {
        return COMMAND_ERROR;
    }
    if (options->json) {
        report_inspect_json(stdout, findings);
    } else {
        report_inspect_text(stdout, findings, options->lists_blocks);
    }
    return findings->verdict == VERDICT_HEALTHY ? COMMAND_YES : COMMAND_NO;
}

static command_status print_error(const char *program, const dump_error *error)
{
    if (error->line != 0) {
        fprintf(stderr, "%s:%zu: %s\n", error->path, error->line, error->cause);
    } else {
        fprintf(stderr, "%s: %s\n", error->path != NULL ? error->path : program, error->cause);
    }
    return COMMAND_ERROR;
}

static command_status inspect(int argc, char **argv, dump_image *image)
{
    inspect_options options = {.image = image};
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(help, stdout);
        return COMMAND_YES;
    }
    const char *problem = NULL;
    elf_program *program =
        options.program_path == NULL ? NULL : elf_program_open(options.program_path, &problem);
    if (problem != NULL) {
        fprintf(stderr, "%s: %s\n", options.program_path, problem);
        return COMMAND_ERROR;
    }
    dump_findings findings = {0};
    dump_error error = {0};
    const bool has_answer = load_dumps(&options, program, image, &error) &&
                            examine_dump(image, program, &options.examine, &findings, &error) &&
                            (options.lists_missing || findings_are_conclusive(&findings, &error));
    const command_status status =
        has_answer ? report(argv[0], &options, &findings) : print_error(argv[0], &error);
    findings_release(&findings);
    elf_program_close(program);
    return status;
}

static command_status run(int argc, char **argv)
{
    dump_image image = {0};
    const command_status status = inspect(argc, argv, &image);
    image_release(&image);
    return status;
}

const command inspect_command = {
    .name = "inspect",
    .summary = "Read a dump of RAM: why did an allocation fail, or what damaged the heap?",
    .run = run,
};
