#include "heap/adapters/adapter.h"

#include <allot/arena.h>

void *bench_grow(void *block, size_t old_bytes, size_t bytes);
void bench_mark(void);
void bench_rewind(void);
void bench_reset(void);

static allot_arena *arena;
static allot_mark mark;

bool bench_init(void *memory, size_t bytes)
{
    arena = allot_arena_init(memory, bytes);
    return arena != NULL;
}

void *bench_alloc(size_t bytes)
{
    return allot_arena_alloc(arena, bytes);
}

void *bench_aligned_alloc(size_t alignment, size_t bytes)
{
    return allot_arena_aligned_alloc(arena, alignment, bytes);
}

void *bench_grow(void *block, size_t old_bytes, size_t bytes)
{
    return allot_arena_realloc(arena, block, old_bytes, bytes);
}

void bench_mark(void)
{
    mark = allot_arena_mark(arena);
}

void bench_rewind(void)
{
    allot_arena_rewind(arena, mark);
}

void bench_reset(void)
{
    allot_arena_reset(arena);
}
