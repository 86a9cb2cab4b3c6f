#include "trace/builder.h"
#include "trace/error.h"

#include <stdlib.h>
#include <string.h>

/// FNV-1a.
static uint64_t hash_of(const char *text, size_t length)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (uint8_t)text[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static bool add_name(trace_log *trace, const char *name, size_t length)
{
    if (trace->site_names == NULL) {
        trace->site_names = malloc(TRACE_MAX_SITE_NAME_BYTES);
    }
    if (trace->site_names == NULL) {
        return false;
    }
    memcpy(trace->site_names + trace->site_name_bytes, name, length);
    trace->site_name_bytes += length;
    trace->site_names[trace->site_name_bytes++] = '\0';
    return true;
}

bool trace_builder_name_site(trace_builder *builder, const char *name, size_t length,
                             trace_record *record, trace_error *error)
{
    trace_log *trace = &builder->trace;
    // Of two names with one hash, the second takes the next key.
    for (uint64_t key = hash_of(name, length);; key++) {
        id_entry *entry = id_map_find(&builder->named_sites, key);
        const size_t offset = trace->site_name_bytes;
        if (entry != NULL && !entry->live && offset + length >= TRACE_MAX_SITE_NAME_BYTES) {
            return TRACE_FAIL(error, record->origin.line,
                              "the call sites' names pass the limit of %u MiB",
                              TRACE_MAX_SITE_NAME_BYTES >> 20);
        }
        if (entry == NULL || (!entry->live && !add_name(trace, name, length))) {
            return trace_fail_for_memory(record->origin.line, error);
        }
        if (!entry->live) {
            id_map_insert(&builder->named_sites, entry, key);
            entry->index = (uint32_t)offset;
        }
        const char *known = trace->site_names + entry->index;
        if (strncmp(known, name, length) == 0 && known[length] == '\0') {
            record->detail.site = TRACE_FIRST_NAMED_SITE + entry->index;
            return true;
        }
    }
}
