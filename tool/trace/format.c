// A trace's text, sites and IDs, as messages show them.
#include "trace/error.h"

#include "base/escape.h"

#include <inttypes.h>
#include <string.h>

/// Needs room for four times `most_bytes`, and for "...".
static void abridge(char *out, const char *text, size_t length, size_t most_bytes)
{
    char *const end =
        escape_text(out, 4 * most_bytes + 1, text, length < most_bytes ? length : most_bytes);
    if (length > most_bytes) {
        memcpy(end, "...", sizeof "...");
    }
}

trace_quoted trace_quote(const char *text, size_t length)
{
    trace_quoted quoted = {{0}};
    abridge(quoted.text, text, length, TRACE_MAX_QUOTED_BYTES);
    return quoted;
}

trace_site_text trace_format_site(const trace_log *trace, uint64_t site)
{
    trace_site_text result = {{0}};
    const char *name = trace_site_name(trace, site);
    if (name == NULL) {
        snprintf(result.text, sizeof result.text, "0x%" PRIx64, site - trace->target.load_address);
    } else {
        abridge(result.text, name, strlen(name), sizeof result.text / 4 - 1);
    }
    return result;
}

trace_id_text trace_format_id(const trace_origin *origin)
{
    trace_id_text id;
    snprintf(id.text, sizeof id.text, origin->id_is_hex ? "0x%" PRIx64 : "%" PRIu64, origin->id);
    return id;
}
