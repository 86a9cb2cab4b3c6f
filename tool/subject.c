#include "subject.h"

#include "base/array.h"
#include "base/output_file.h"
#include "call_sites.h"
#include "plan/header_reader.h"
#include "report/progress.h"

#include <inttypes.h>
#include <stdlib.h>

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

static bool read_traces(char *const *paths, size_t count, subject *self)
{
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

static bool spares_inputs(const char *program, const subject_options *options)
{
    bool spares = output_file_spares(program, options->output_path, options->plan_path) &&
                  output_file_spares(program, options->output_path, options->elf_path);
    for (size_t i = 0; spares && i < options->trace_count; i++) {
        spares = output_file_spares(program, options->output_path, options->trace_paths[i]);
    }
    return spares;
}

/// On failure prints the cause.
static bool load(const char *program, const subject_options *options, subject *self)
{
    const char *const plan_path = options->plan_path;
    if (!spares_inputs(program, options) ||
        (plan_path != NULL && !plan_header_read(plan_path, &self->pools)) ||
        !read_traces(options->trace_paths, options->trace_count, self) ||
        !settle_target(program, options, self) || !check_plan(plan_path, self)) {
        return false;
    }
    allocator_choose_unit(&self->setup, self->logs, self->traces.count);
    return call_sites_name(options->elf_path, self->logs);
}

command_status subject_run(const subject_command *which, int argc, char **argv)
{
    subject_options options;
    if (!subject_options_parse(argc, argv, which->extras, &options)) {
        return command_point_to_help(argv[0]);
    }
    if (options.help) {
        fputs(which->help, stdout);
        return COMMAND_YES;
    }
    trace_log *const logs = array_of_zeros(options.trace_count, sizeof *logs);
    subject loaded = {
        .logs = logs,
        .traces.each = logs,
        .setup = {.kind = options.kind, .address = options.address, .pools = &loaded.pools},
        .runner.progress = progress_is_wanted() ? progress_show : NULL,
    };
    const command_status status = load(argv[0], &options, &loaded)
                                      ? which->answer(argv[0], &options, &loaded)
                                      : COMMAND_ERROR;
    for (size_t i = 0; i < loaded.traces.count; i++) {
        trace_release(&loaded.logs[i]);
    }
    free(logs);
    replayer_release(&loaded.runner);
    return status;
}
