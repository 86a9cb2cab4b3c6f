#include "subject.h"

#include "byte_count.h"
#include "plan/header_reader.h"
#include "report/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static bool expect(bool is_good, const char *program, const char *option, const char *wanted)
{
    if (!is_good) {
        fprintf(stderr, "%s: %s `%s` is not %s\n", program, option, optarg, wanted);
    }
    return is_good;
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

bool subject_parse_option(const char *program, int option, subject_options *options)
{
    uint64_t number = 0;
    const bool is_number = optarg != NULL && byte_count_parse(optarg, &number) == BYTE_COUNT_OK;
    switch (option) {
    case SUBJECT_ALLOCATOR:
        return parse_allocator(program, optarg, &options->kind);
    case SUBJECT_PLAN:
        options->plan_path = optarg;
        return true;
    case SUBJECT_ALIGNMENT:
        options->alignment = (uint32_t)number;
        return expect(is_number && engine_has_alignment(number), program, "--alignment",
                      "4, 8, 16, 32 or 64");
    case SUBJECT_CHECKS:
        options->has_checks = true;
        options->checks = (uint32_t)number;
        return expect(is_number && number <= ENGINE_MAX_CHECKS, program, "--checks", "0, 1 or 2");
    case SUBJECT_ADDRESS:
        return expect(optarg != NULL && parse_address(optarg, &options->address), program,
                      "--address", "an address such as 0x20000100");
    default:
        return false;
    }
}

const allocator_kind *subject_kind(const subject_options *options)
{
    if (options->plan_path != NULL) {
        return &planned_kind;
    }
    return options->kind != NULL ? options->kind : &heap_kind;
}

/// One of the target's switches, as the traces have it.
typedef struct recorded_switch {
    const char *option;
    uint32_t value;
    const trace_log *source; ///< NULL until one has said.
} recorded_switch;

static bool agree(const char *program, recorded_switch *known, const trace_log *trace,
                  uint32_t value, bool is_valid)
{
    if (!is_valid) {
        fprintf(stderr, "%s: %s was recorded with %s %" PRIu32 ", which Allot lacks: give --%s\n",
                program, trace->name, known->option, value, known->option);
        return false;
    }
    if (known->source != NULL && known->value != value) {
        fprintf(stderr,
                "%s: %s was recorded with %s %" PRIu32 ", but %s with %" PRIu32 ": give --%s\n",
                program, known->source->name, known->option, known->value, trace->name, value,
                known->option);
        return false;
    }
    *known = (recorded_switch){known->option, value, trace};
    return true;
}

static bool settle_target(const char *program, const subject_options *options, subject *self)
{
    recorded_switch alignment = {"alignment", ENGINE_DEFAULT_TARGET.alignment, NULL};
    recorded_switch checks = {"checks", ENGINE_DEFAULT_TARGET.checks, NULL};
    for (size_t i = 0; i < self->traces.count; i++) {
        const trace_log *const trace = &self->traces.each[i];
        const trace_target *const said = &trace->target;
        if ((options->alignment == 0 && said->alignment != 0 &&
             !agree(program, &alignment, trace, said->alignment,
                    engine_has_alignment(said->alignment))) ||
            (!options->has_checks && said->has_check_level &&
             !agree(program, &checks, trace, said->check_level,
                    said->check_level <= ENGINE_MAX_CHECKS))) {
            return false;
        }
    }
    self->setup.target = (engine_target){
        .alignment = options->alignment != 0 ? options->alignment : alignment.value,
        .checks = options->has_checks ? options->checks : checks.value,
    };
    return true;
}

static bool read_traces(const char *program, char *const *paths, size_t count, subject *self)
{
    self->logs = calloc(count, sizeof *self->logs);
    self->traces.each = self->logs;
    if (self->logs == NULL) {
        perror(program);
        return false;
    }
    for (; self->traces.count < count; self->traces.count++) {
        trace_error error;
        if (!trace_read(paths[self->traces.count], &self->logs[self->traces.count], &error)) {
            trace_print_error(stderr, &error);
            return false;
        }
    }
    return true;
}

static bool check_plan(const char *path, const subject *self)
{
    if (path != NULL && allocator_pool_bytes(&self->setup) == 0) {
        fprintf(stderr,
                "%s: at alignment %" PRIu32 " a slab refuses this table: rounded up, the sizes must"
                " rise from row to row, up to %u bytes, and all the slots fit in 1 GiB\n",
                path, self->setup.target.alignment, (unsigned)ALLOT_SLAB_MAX_SLOT_BYTES);
        return false;
    }
    return true;
}

bool subject_load(const char *program, const subject_options *options, char *const *paths,
                  size_t path_count, subject *loaded)
{
    const char *const plan_path = options->plan_path;
    if (plan_path != NULL && options->kind != NULL && options->kind != &heap_kind) {
        fprintf(stderr, "%s: --plan puts pools before the heap, not before --allocator %s\n",
                program, options->kind->name);
        return false;
    }
    *loaded = (subject){
        .setup = {.kind = subject_kind(options), .address = options->address},
        .runner.progress = progress_is_wanted() ? progress_show : NULL,
    };
    loaded->setup.pools = &loaded->pools;
    if ((plan_path != NULL && !plan_header_read(plan_path, &loaded->pools)) ||
        !read_traces(program, paths, path_count, loaded) ||
        !settle_target(program, options, loaded) || !check_plan(plan_path, loaded)) {
        subject_release(loaded);
        return false;
    }
    allocator_choose_unit(&loaded->setup, loaded->logs, path_count);
    return true;
}

void subject_release(subject *self)
{
    for (size_t i = 0; i < self->traces.count; i++) {
        trace_release(&self->logs[i]);
    }
    free(self->logs);
    replayer_release(&self->runner);
}
