/// `allot schema`: a store's typed C API, from its schema.
#include "report/schema.h"
#include "base/output_file.h"
#include "base/text_file.h"
#include "command.h"
#include "report/json.h"
#include "schema/compile.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: allot schema NAME.schema [-o DIR] [OPTION...]\n"
    "\n"
    "Writes NAME.h and NAME.c: the typed API of an object store. Without -o, only checks\n"
    "the schema. docs/schema.md describes the language.\n"
    "\n"
    "  -o, --output DIR  Where to write. It is made if it does not exist.\n"
    "  --dist            Include \"allot.h\", from `make dist`, and not <allot/store.h>.\n"
    "  --json            Print the result as JSON.\n"
    "  -h, --help        Print this help.\n"
    "\n"
    "Exit status: 0 if the schema is sound, 2 on an error.\n"
    "\n"
    "Example:\n"
    "  allot schema examples/sensor_log/sensors.schema -o build/generated\n";

typedef struct schema_options {
    const char *directory;
    const char *library_header;
    bool json;
    bool help;
} schema_options;

enum {
    FILE_COUNT = 2
};

typedef struct file_names {
    char each[FILE_COUNT][PATH_MAX];
} file_names;

/// On a usage error, says what is wrong and returns false.
static bool parse_options(int argc, char **argv, schema_options *options)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"dist", no_argument, NULL, 'd'},
        {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    for (int option = 0; (option = getopt_long(argc, argv, "o:h", known, NULL)) != -1;) {
        options->help = option == 'h';
        if (option == 'h' || option == '?') {
            return options->help;
        }
        options->json = options->json || option == 'j';
        options->directory = option == 'o' ? optarg : options->directory;
        options->library_header = option == 'd' ? "\"allot.h\"" : options->library_header;
    }
    if (argc - optind != 1) {
        fprintf(stderr, "%s: name one schema\n", argv[0]);
    }
    return argc - optind == 1;
}

static bool write_text(FILE *out, const void *text)
{
    fputs(text, out);
    return true;
}

/// Makes the directories above `path`, and sees that no other kind of file is in its place.
static bool prepare_path(const char *program, char *path)
{
    int cause = 0;
    for (char *slash = path; cause == 0 && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        cause = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    struct stat status;
    if (cause != 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        fprintf(stderr, "%s: cannot write %s: %s\n", program, path,
                cause != 0 ? strerror(cause) : "it is not an ordinary file");
        return false;
    }
    return true;
}

static bool write_files(const char *program, const char *input, const schema_output *output,
                        file_names *paths)
{
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (!output_file_spares(program, paths->each[i], input) ||
            !prepare_path(program, paths->each[i])) {
            return false;
        }
    }
    const output_file files[FILE_COUNT] = {{paths->each[0], write_text, output->header},
                                           {paths->each[1], write_text, output->tables}};
    return output_files_write(program, files, FILE_COUNT);
}

static command_status deliver(const char *program, const char *input, const schema_options *options,
                              const schema_output *output)
{
    file_names paths = {0};
    for (size_t i = 0; options->directory != NULL && i < FILE_COUNT; i++) {
        if (options->directory[0] == '\0' ||
            snprintf(paths.each[i], PATH_MAX, "%s/%s.%c", options->directory, output->stem,
                     "hc"[i]) >= PATH_MAX) {
            fprintf(stderr, "%s: the name after -o is empty or too long\n", program);
            return COMMAND_ERROR;
        }
    }
    if (options->directory != NULL && !write_files(program, input, output, &paths)) {
        return COMMAND_ERROR;
    }
    if (options->json) {
        const bool has_files = options->directory != NULL;
        write_json(stdout, report_schema_json(output->model, has_files ? paths.each[0] : NULL,
                                              has_files ? paths.each[1] : NULL));
    } else if (options->directory == NULL) {
        printf("%s is sound. Add -o DIR to write its C API.\n", input);
    } else {
        printf("Wrote %s and %s\n", paths.each[0], paths.each[1]);
    }
    return COMMAND_YES;
}

static command_status run(int argc, char **argv)
{
    schema_options options = {.library_header = "<allot/store.h>"};
    if (!parse_options(argc, argv, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(help, stdout);
        return COMMAND_YES;
    }
    text_file file;
    const char *const cause = text_file_read(argv[optind], &file);
    schema_source source = {
        .path = argv[optind], .text = file.text, .bytes = file.bytes, .errors = stderr};
    schema_output output = {0};
    command_status status = COMMAND_ERROR;
    if (cause != NULL) {
        fprintf(stderr, "%s: cannot read %s: %s\n", argv[0], source.path, cause);
    } else if (schema_compile(&source, options.library_header, &output)) {
        status = deliver(argv[0], source.path, &options, &output);
    }
    schema_release(&output);
    free(file.text);
    return status;
}

const command schema_command = {
    .name = "schema",
    .summary = "Generate the typed C API of an object store from its schema",
    .run = run,
};
