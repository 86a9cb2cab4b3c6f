// A fixed slab in front of a heap. The benchmark writes the table into the image before each run.
#include "heap/adapters/adapter.h"

#include <allot/slab.h>

// In flash, as a plan's table is. Weak, or the compiler would take them for zero.
__attribute__((weak)) const allot_slab_row bench_rows[ALLOT_SLAB_MAX_ROWS] = {{0, 0}};
__attribute__((weak)) const uint32_t bench_row_count = 0;

static allot_slab *slab;

bool bench_init(void *memory, size_t bytes)
{
    const size_t own = allot_slab_bytes(bench_rows, bench_row_count);
    allot_heap *const heap =
        own < bytes ? allot_heap_init((char *)memory + own, bytes - own) : NULL;
    slab =
        heap == NULL ? NULL : allot_slab_init_fixed(memory, own, bench_rows, bench_row_count, heap);
    return slab != NULL;
}

void *bench_alloc(size_t bytes)
{
    return allot_slab_alloc(slab, bytes);
}

void bench_free(void *block)
{
    allot_slab_free(slab, block);
}

void *bench_realloc(void *block, size_t bytes)
{
    return allot_slab_realloc(slab, block, bytes);
}
