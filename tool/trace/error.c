#include "trace/error.h"

#include <inttypes.h>
#include <string.h>

/// Needs room for four times `most_bytes`, and for "...".
static void escape(char *out, const char *text, size_t length, size_t most_bytes)
{
    for (size_t i = 0; i < length && i < most_bytes; i++) {
        const unsigned char byte = (unsigned char)text[i];
        out += snprintf(out, sizeof "\\xff", byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    if (length > most_bytes) {
        memcpy(out, "...", sizeof "...");
    }
}

trace_quoted trace_quote(const char *text, size_t length)
{
    trace_quoted quoted = {{0}};
    escape(quoted.text, text, length, TRACE_MAX_QUOTED_BYTES);
    return quoted;
}

trace_site_text trace_format_site(const trace_log *trace, uint64_t site)
{
    trace_site_text result = {{0}};
    const char *name = trace_site_name(trace, site);
    if (name == NULL) {
        snprintf(result.text, sizeof result.text, "0x%" PRIx64, site - trace->target.load_address);
    } else {
        escape(result.text, name, strlen(name), sizeof result.text / 4 - 1);
    }
    return result;
}

void trace_print_error(FILE *out, const trace_error *error)
{
    if (error->line == 0) {
        fprintf(out, "%s: %s\n", error->name, error->cause);
        return;
    }
    fprintf(out, "%s:%" PRIu32 ": %s\n", error->name, error->line, error->cause);
}

trace_id_text trace_format_id(const trace_origin *origin)
{
    trace_id_text id;
    snprintf(id.text, sizeof id.text, origin->id_is_hex ? "0x%" PRIx64 : "%" PRIu64, origin->id);
    return id;
}
