/// The parts of the heap's benchmark.
#ifndef BENCH_HEAP_HEAP_BENCH_H
#define BENCH_HEAP_HEAP_BENCH_H

#include "parts/parts.h"

#define BAR_WORST_CYCLES 139
#define BAR_RAM_OVER_PEAK 1.17
#define BAR_MEAN_CYCLES 90
#define BAR_FLASH_BYTES 1536
#define BAR_OVERHEAD_BYTES 400

enum {
    MAX_TRACES = 24,
    MAX_HEAPS = 12,
    NAME_BYTES = 64
};

/// The heaps that run on the emulated core.
enum {
    HEAP_ALLOT,
    HEAP_NEWLIB,
    HEAP_NEWLIB_NANO,
    HEAP_PICOLIBC,
    HEAP_COUNT
};
extern const char *const heap_names[HEAP_COUNT];

/// Heaps by traces. Allot comes first.
typedef struct figure_grid {
    size_t heap_count;
    char names[MAX_HEAPS][NAME_BYTES];
    trace_figures figures[MAX_HEAPS][MAX_TRACES];
} figure_grid;

/// Loads one of a heap's images: CMakeLists.txt lists the variants.
image *load_heap_image(size_t heap, const char *variant);

/// Adds the heaps of bench/peers.tsv, except for those that run here.
void add_recorded_peers(figure_grid *grid, const trace_list *traces);

bench_part report_host;
bench_part report_emulated_traces;
bench_part report_worst_cases;
bench_part report_footprint;

#endif
