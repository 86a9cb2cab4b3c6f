#include "allocator/makers.h"

#include "support/testing.h"

#include <allot/arena.h>
#include <allot/banks.h>
#include <allot/bitmap.h>
#include <allot/heap.h>
#include <allot/list_heap.h>
#include <allot/pool.h>
#include <allot/slab.h>

static allot_allocator make_heap(void)
{
    return allot_heap_as_allocator(fenced_heap(MEMORY_BYTES));
}

static allot_allocator make_banks(void)
{
    allot_banks *const banks = allot_banks_init(fenced_heap(2048), 0);
    assert_int_equal(allot_banks_add(banks, fenced_memory(MEMORY_BYTES), MEMORY_BYTES, 0),
                     ALLOT_REGION_ADDED);
    return allot_banks_as_allocator(banks);
}

static allot_allocator make_pool(void)
{
    return allot_pool_as_allocator(
        allot_pool_init(fenced_memory(MEMORY_BYTES), MEMORY_BYTES, LARGEST, WIDEST));
}

static allot_allocator make_bitmap(void)
{
    const size_t metadata_bytes = ALLOT_BITMAP_BYTES(MEMORY_BYTES / 16);
    return allot_bitmap_as_allocator(
        allot_bitmap_init(fenced_memory(metadata_bytes), metadata_bytes,
                          (uintptr_t)fenced_memory(MEMORY_BYTES), MEMORY_BYTES, 16));
}

static allot_allocator make_growing_slab(void)
{
    return allot_slab_as_allocator(allot_slab_init(fenced_heap(MEMORY_BYTES)));
}

static allot_allocator make_fixed_slab(void)
{
    static const allot_slab_row rows[] = {{64, 5}, {256, 5}};
    const size_t bytes = allot_slab_bytes(rows, COUNT_OF(rows));
    return allot_slab_as_allocator(allot_slab_init_fixed(
        fenced_memory(bytes), bytes, rows, COUNT_OF(rows), fenced_heap(MEMORY_BYTES)));
}

static allot_allocator make_list_heap(void)
{
    return allot_list_heap_as_allocator(
        allot_list_heap_init(fenced_memory(MEMORY_BYTES), MEMORY_BYTES, ALLOT_BEST_FIT));
}

static allot_allocator make_arena(void)
{
    return allot_arena_as_allocator(allot_arena_init(fenced_memory(MEMORY_BYTES), MEMORY_BYTES));
}

allot_allocator (*const makers[])(void) = {
    make_heap,         make_banks,      make_pool,      make_bitmap,
    make_growing_slab, make_fixed_slab, make_list_heap, make_arena,
};
