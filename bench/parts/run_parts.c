// The body of a benchmark whose parts each take the traces.
#include "parts/parts.h"

#include "emulator/replay.h"
#include "support/support.h"

#include <limits.h>
#include <malloc.h>

static void read_named_trace(named_trace *trace, const char *path)
{
    snprintf(trace->name, sizeof trace->name, "%s", stem_of(path).text);
    trace->log = must_read_trace(path);
}

int run_parts(const char *name, bench_part *const *parts, size_t count, int argc, char **argv)
{
    if (argc < 2) {
        errx(EXIT_BROKEN, "usage: bench_%s TRACE...", name);
    }
    trace_list traces = {.each = must_calloc((size_t)argc, sizeof(named_trace))};
    for (int i = 1; i < argc; i++) {
        read_named_trace(&traces.each[traces.count++], argv[i]);
    }
    // Like Allot, glibc then keeps its memory, and pays for no system call or page fault once warm.
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_MAX, 0);

    report *out = report_open(name);
    for (size_t i = 0; i < count; i++) {
        parts[i](out, &traces);
    }

    for (size_t i = 0; i < traces.count; i++) {
        trace_release(&traces.each[i].log);
    }
    free(traces.each);
    return report_close(out);
}
