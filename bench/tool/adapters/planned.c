// A fixed slab in front of a heap. The benchmark writes the table into the image before each run.
#include "heap/adapters/adapter.h"

#include <allot/slab.h>

// In flash, as a plan's table is.
const allot_slab_row bench_rows[ALLOT_SLAB_MAX_ROWS] = {{0, 0}};
const uint32_t bench_row_count = 0;

static allot_slab *slab;

bool bench_init(void *memory, size_t bytes)
{
    // Volatile, or the compiler would take what they point to for zero.
    const allot_slab_row *const volatile rows = bench_rows;
    const uint32_t *const volatile count = &bench_row_count;
    const size_t own = allot_slab_bytes(rows, *count);
    allot_heap *const heap =
        own < bytes ? allot_heap_init((char *)memory + own, bytes - own) : NULL;
    slab = heap == NULL ? NULL : allot_slab_init_fixed(memory, own, rows, *count, heap);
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
