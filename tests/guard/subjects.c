#include "guard/subjects.h"

#include "support/testing.h"

#include <allot/arena.h>
#include <allot/banks.h>
#include <allot/heap.h>
#include <allot/pool.h>
#include <allot/slab.h>

#define KIB ((size_t)1024)
#define MEMORY_BYTES (64 * KIB)

uint8_t *(*subject_memory)(size_t bytes) = fenced_memory;

static allot_allocator open_heap(void)
{
    return allot_heap_as_allocator(allot_heap_init(subject_memory(MEMORY_BYTES), MEMORY_BYTES));
}

/// The first region is too small for most blocks.
static allot_allocator open_regions(void)
{
    uint8_t *const memory = subject_memory(MEMORY_BYTES + 8 * KIB);
    allot_heap *const heap = allot_heap_init(memory + 1, 2 * KIB);
    assert_int_equal(allot_heap_add_region(heap, memory + 8 * KIB, MEMORY_BYTES),
                     ALLOT_REGION_ADDED);
    return allot_heap_as_allocator(heap);
}

static allot_allocator open_banks(void)
{
    allot_banks *const banks =
        allot_banks_init(allot_heap_init(subject_memory(4 * KIB), 4 * KIB), ALLOT_RAM_FAST);
    assert_int_equal(
        allot_banks_add(banks, subject_memory(MEMORY_BYTES), MEMORY_BYTES, ALLOT_RAM_DMA),
        ALLOT_REGION_ADDED);
    return allot_banks_as_allocator(banks);
}

static allot_allocator open_pool(void)
{
    const size_t bytes = ALLOT_POOL_BYTES(120, 64, 320) + 64;
    return allot_pool_as_allocator(allot_pool_init(subject_memory(bytes) + 1, bytes - 1, 120, 64));
}

static allot_allocator open_growing_slab(void)
{
    return allot_slab_as_allocator(
        allot_slab_init(allot_heap_init(subject_memory(MEMORY_BYTES), MEMORY_BYTES)));
}

static allot_allocator open_table(const allot_slab_row *rows, size_t count, allot_heap *heap)
{
    const size_t bytes = ALLOT_ROUND_UP(allot_slab_bytes(rows, count), 64);
    return allot_slab_as_allocator(
        allot_slab_init_fixed(subject_memory(bytes), bytes, rows, count, heap));
}

static allot_allocator open_fixed_slab(void)
{
    static const allot_slab_row rows[] = {{16, 130}, {64, 300}, {128, 320}};
    return open_table(rows, COUNT_OF(rows), NULL);
}

/// Rows that overflow, and one that leaves its sizes to the heap.
static allot_allocator open_planned_slab(void)
{
    static const allot_slab_row rows[] = {{32, 40}, {48, 0}, {64, 8}, {112, 35}};
    return open_table(rows, COUNT_OF(rows),
                      allot_heap_init(subject_memory(MEMORY_BYTES), MEMORY_BYTES));
}

static allot_allocator open_arena(void)
{
    return allot_arena_as_allocator(
        allot_arena_init(subject_memory(2 * MEMORY_BYTES) + 1, 2 * MEMORY_BYTES - 1));
}

const subject subjects[] = {
    {"heap", open_heap, 4 * KIB, 256, false},
    {"regions", open_regions, 4 * KIB, 256, false},
    {"banks", open_banks, 4 * KIB, 256, false},
    {"pool", open_pool, 121, 64, false},
    {"growing_slab", open_growing_slab, 4 * KIB, 256, false},
    {"fixed_slab", open_fixed_slab, 129, ALLOT_ALIGNMENT, false},
    {"planned_slab", open_planned_slab, 4 * KIB, 256, false},
    {"arena", open_arena, 4 * KIB, 256, true},
    {NULL, NULL, 0, 0, false},
};
