// Measures the heap beside its peers, on the host and on emulated cores.
#include "heap/heap_bench.h"

#include "support/support.h"

#include <stdio.h>

const char *const heap_names[HEAP_COUNT] = {"allot", "newlib", "newlib-nano", "picolibc"};

image *load_heap_image(size_t heap, const char *variant)
{
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s-%s", heap_names[heap], variant);
    return image_load(name);
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc - 1 > MAX_TRACES) {
        errx(EXIT_BROKEN, "usage: bench_heap TRACE... (at most %d)", MAX_TRACES);
    }
    static bench_part *const parts[] = {
        report_host, // Before any thread starts: see parallel_for.
        report_emulated_traces,
        report_worst_cases,
        report_footprint,
    };
    return run_parts("heap", parts, COUNT_OF(parts), argc, argv);
}
