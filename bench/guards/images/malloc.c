// The libc adapter, lock included, with the region as its only memory.
#include "heap/adapters/adapter.h"

#include "../adapters/system/allot_system.h"

#include <stdlib.h>

bool bench_init(void *memory, size_t bytes)
{
    return allot_system_add_region(memory, bytes) == ALLOT_REGION_ADDED;
}

void *bench_alloc(size_t bytes)
{
    return malloc(bytes);
}

void bench_free(void *block)
{
    free(block);
}

void *bench_realloc(void *block, size_t bytes)
{
    return realloc(block, bytes);
}
