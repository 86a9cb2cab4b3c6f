#include "trace/error.h"

#include <inttypes.h>

void trace_print_error(FILE *out, const trace_error *error)
{
    if (error->line == 0) {
        fprintf(out, "%s: %s\n", error->name, error->cause);
        return;
    }
    fprintf(out, "%s:%" PRIu32 ": %s\n", error->name, error->line, error->cause);
}
