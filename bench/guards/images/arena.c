// What the arena's adapter lacks to be opened as a heap. Neither is called.
#include "heap/adapters/adapter.h"

void bench_free(void *block)
{
    (void)block;
    __builtin_trap();
}

void *bench_realloc(void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
    __builtin_trap();
}
