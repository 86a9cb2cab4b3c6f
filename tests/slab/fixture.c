#include "slab/fixture.h"

fixture growing_slab(size_t heap_bytes)
{
    uint8_t *const memory = fenced_memory(heap_bytes);
    allot_heap *const heap = allot_heap_init(memory, heap_bytes);
    allot_slab *const slab = allot_slab_init(heap);
    assert_non_null(slab);
    return (fixture){slab, heap, memory, heap_bytes};
}

fixture fixed_slab(const allot_slab_row *rows, size_t row_count, allot_heap *heap)
{
    const size_t bytes = allot_slab_bytes(rows, row_count);
    uint8_t *const memory = fenced_memory(bytes);
    allot_slab *const slab = allot_slab_init_fixed(memory, bytes, rows, row_count, heap);
    assert_non_null(slab);
    return (fixture){slab, heap, memory, bytes};
}

uint8_t *must_alloc(allot_slab *slab, size_t bytes)
{
    uint8_t *const block = allot_slab_alloc(slab, bytes);
    assert_non_null(block);
    assert_int_equal((uintptr_t)block % ALLOT_ALIGNMENT, 0);
    return block;
}

allot_stats assert_sound(allot_slab *slab)
{
    assert_true(allot_slab_check(slab));
    return assert_accounts_agree(allot_slab_as_allocator(slab));
}
