#include "call_sites.h"

#include "report/inspect.h"
#include "trace/builder.h"
#include "trace/error.h"

#include <stdlib.h>
#include <string.h>

#define UNNAMED UINT32_MAX
#define PAGE_BYTES 4096U

typedef struct namer {
    const elf_program *program;
    const char *file_name;
    trace_builder builder; ///< Holds the trace meanwhile.
    id_map offsets;        ///< From each site seen to its name's, or UNNAMED.
} namer;

static uint64_t lowest_page(const elf_program *program)
{
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < elf_section_count(program); i++) {
        const uint64_t address = elf_section_at(program, i).address;
        lowest = address < lowest ? address : lowest;
    }
    return lowest / PAGE_BYTES * PAGE_BYTES;
}

/// mtrace names a caller `PATH:(SYMBOL+OFFSET)[ADDRESS]`, with an address that newer glibc, such as
/// 2.36, counts from the file's first page. 0 if the caller is in another file.
static uint64_t address_of_mtrace_caller(const namer *self, const char *name)
{
    const char *bracket = strrchr(name, '[');
    const char *colon = strrchr(name, ':');
    const size_t length = strlen(self->file_name);
    if (bracket == NULL || colon == NULL || (size_t)(colon - name) < length) {
        return 0;
    }
    const char *file_name = colon - length;
    if (strncmp(file_name, self->file_name, length) != 0 ||
        (file_name != name && file_name[-1] != '/')) {
        return 0;
    }
    const uint64_t address = strtoull(bracket + 1, NULL, 16);
    const uint64_t first_page = lowest_page(self->program);
    return address < first_page ? first_page + address : address;
}

static bool look_up(namer *self, uint64_t site, uint32_t *offset, trace_error *error)
{
    const trace_log *trace = &self->builder.trace;
    const char *name = trace_site_name(trace, site);
    const uint64_t address =
        name != NULL ? address_of_mtrace_caller(self, name) : site - trace->target.load_address;
    *offset = UNNAMED;
    if (site == 0 || address == 0 ||
        elf_place_of_call(self->program, address).function.text[0] == '\0') {
        return true;
    }
    const phrase words = describe_site(self->program, address);
    trace_record record = {0};
    const bool named =
        trace_builder_name_site(&self->builder, words.text, strlen(words.text), &record, error);
    *offset = (uint32_t)(record.detail.site - TRACE_FIRST_NAMED_SITE);
    return named;
}

static bool rename_sites(namer *self, trace_error *error)
{
    const trace_log *trace = &self->builder.trace;
    for (size_t i = 0; trace->sites != NULL && i < trace->event_count; i++) {
        id_entry *entry = id_map_find(&self->offsets, trace->sites[i]);
        if (entry == NULL) {
            return trace_fail_for_memory(0, error);
        }
        if (!entry->live) {
            id_map_insert(&self->offsets, entry, trace->sites[i]);
            if (!look_up(self, trace->sites[i], &entry->index, error)) {
                return false;
            }
        }
        if (entry->index != UNNAMED) {
            trace->sites[i] = TRACE_FIRST_NAMED_SITE + entry->index;
        }
    }
    return true;
}

bool call_sites_name(const char *path, trace_log *trace)
{
    if (path == NULL) {
        return true;
    }
    const char *problem = NULL;
    elf_program *program = elf_program_open(path, &problem);
    if (program != NULL && trace->target.pointer_bytes != 0 &&
        trace->target.pointer_bytes != elf_program_target(program).pointer_bytes) {
        problem = "not the program that was recorded, whose pointers have another width";
    }
    if (problem != NULL) {
        fprintf(stderr, "%s: %s\n", path, problem);
        elf_program_close(program);
        return false;
    }

    const char *slash = strrchr(path, '/');
    namer self = {
        .program = program,
        .file_name = slash == NULL ? path : slash + 1,
        .builder.trace = *trace,
    };
    trace_error error = {.name = trace->name};
    const bool renamed = rename_sites(&self, &error);
    if (!renamed) {
        trace_print_error(stderr, &error);
    } else if (self.builder.named_sites.count == 0) {
        fprintf(stderr, "%s: warning: no call site of %s lies in this program\n", path,
                trace->name);
    }
    *trace = trace_builder_finish(&self.builder);
    id_map_release(&self.offsets);
    elf_program_close(program);
    return renamed;
}
