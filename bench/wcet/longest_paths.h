/// Drives a heap on the emulated core down its longest paths.
#ifndef BENCH_WCET_LONGEST_PATHS_H
#define BENCH_WCET_LONGEST_PATHS_H

#include "wcet/bound.h"

enum {
    HEAP_ALLOC,
    HEAP_FREE,
    HEAP_FUNCTIONS
};

extern const char *const heap_functions[HEAP_FUNCTIONS];

/// Makes `heaps` short-lived heaps, with a seeded run of calls on each, and notes the worst.
void seek_longest_paths(const char *image_name, uint32_t heaps, observed worst[HEAP_FUNCTIONS]);

#endif
