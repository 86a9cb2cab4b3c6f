// Measures the heap beside its peers, on the host and on emulated cores.
#include "heap/heap_bench.h"

#include "emulator/replay.h"
#include "support/support.h"

#include <string.h>

const char *const heap_names[HEAP_COUNT] = {"allot", "newlib", "newlib-nano", "picolibc"};

image *load_heap_image(size_t heap, const char *variant)
{
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s-%s", heap_names[heap], variant);
    return image_load(name);
}

static void add_trace(trace_set *traces, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *file = slash == NULL ? path : slash + 1;
    snprintf(traces->names[traces->count], NAME_BYTES, "%.*s", (int)strcspn(file, "."), file);
    traces->logs[traces->count++] = must_read_trace(path);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc - 1 > MAX_TRACES) {
        errx(EXIT_BROKEN, "usage: bench_heap TRACE... (at most %d)", MAX_TRACES);
    }
    trace_set traces = {0};
    for (int i = 1; i < argc; i++) {
        add_trace(&traces, argv[i]);
    }

    report *out = report_open("heap");
    report_host(out, &traces); // Before any thread starts: see parallel_for.
    report_emulated_traces(out, &traces);
    report_worst_cases(out);
    report_footprint(out);

    for (size_t i = 0; i < traces.count; i++) {
        trace_release(&traces.logs[i]);
    }
    return report_close(out);
}
