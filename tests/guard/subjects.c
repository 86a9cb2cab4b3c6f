#include "guard/subjects.h"

#include "support/testing.h"

#include <allot/banks.h>
#include <allot/heap.h>

enum {
    KIB = 1024,
    MEMORY_BYTES = 64 * KIB,
};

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

const subject subjects[] = {
    {"heap", open_heap, 4 * KIB, 256},
    {"regions", open_regions, 4 * KIB, 256},
    {"banks", open_banks, 4 * KIB, 256},
    {NULL, NULL, 0, 0},
};
