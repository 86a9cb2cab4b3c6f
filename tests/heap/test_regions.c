#include "heap/fixture.h"

#include <string.h>
#include <sys/mman.h>

/// Fills the whole of an empty heap's largest block, touching only its ends, and empties it again.
static void assert_works_in_full(allot_heap *heap, const uint8_t *memory, size_t bytes)
{
    const size_t largest = allot_heap_largest_alloc(heap);
    assert_null(allot_heap_alloc(heap, largest + 1));
    uint8_t *const block = must_alloc(heap, largest);
    assert_true(block > memory && block + largest < memory + bytes);
    block[0] = block[largest - 1] = 0xFF;
    assert_sound(heap);
    allot_heap_free(heap, block);
    allot_heap_free(heap, must_alloc(heap, 1));
    assert_int_equal(allot_heap_largest_alloc(heap), largest);
}

static void every_small_size_works_at_every_offset_and_stays_inside(void **state)
{
    (void)state;
    uint8_t *const arena = fenced_memory(4096);
    for (size_t bytes = ALLOT_HEAP_MIN_BYTES; bytes <= 1200; bytes++) {
        for (size_t offset = 1; offset <= GRANULE; offset++) {
            memset(arena, 0xEE, 1400);
            allot_heap *const heap = allot_heap_init(arena + offset, bytes);
            assert_non_null(heap);
            assert_works_in_full(heap, arena + offset, bytes);
            assert_true(arena[offset - 1] == 0xEE && arena[offset + bytes] == 0xEE);
        }
    }
}

static void the_largest_heap_works(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(ALLOT_HEAP_MAX_BYTES + 8);
    assert_null(allot_heap_init(memory, ALLOT_HEAP_MAX_BYTES + 8));
    assert_null(allot_heap_init(memory, ALLOT_HEAP_MAX_BYTES + 1));
    assert_works_in_full(allot_heap_init(memory + 3, ALLOT_HEAP_MAX_BYTES - 8), memory,
                         ALLOT_HEAP_MAX_BYTES);
    allot_heap *const heap = allot_heap_init(memory + 8, ALLOT_HEAP_MAX_BYTES);
    assert_works_in_full(heap, memory + 8, ALLOT_HEAP_MAX_BYTES);

    // A hole of each magnitude serves a request of that magnitude.
    void *holes[29];
    for (size_t bits = 7; bits < COUNT_OF(holes); bits++) {
        holes[bits] = must_alloc(heap, (size_t)1 << bits);
        must_alloc(heap, 1);
    }
    for (size_t bits = 7; bits < COUNT_OF(holes); bits++) {
        allot_heap_free(heap, holes[bits]);
    }
    assert_sound(heap);
    for (size_t bits = 7; bits < COUNT_OF(holes) - 1; bits++) {
        assert_ptr_equal(allot_heap_alloc(heap, (size_t)1 << bits), holes[bits]);
    }
}

static void unusable_memory_is_refused_untouched(void **state)
{
    (void)state;
    const fixture f = fresh_heap(4096);
    uint8_t *const memory = fenced_memory(ALLOT_HEAP_MIN_BYTES);
    const snapshot before = take_snapshot(memory, ALLOT_HEAP_MIN_BYTES);
    const struct {
        void *memory;
        size_t bytes;
    } cases[] = {
        {NULL, 4096},
        {memory, 0},
        {memory, ALLOT_HEAP_MIN_BYTES - 8},
        {memory, SIZE_MAX},
        {wrapping_memory(4096), 4096},
        {memory, ALLOT_HEAP_MIN_BYTES - 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(allot_heap_init(cases[i].memory, cases[i].bytes));
        assert_int_equal(allot_heap_add_region(f.heap, cases[i].memory, cases[i].bytes),
                         ALLOT_REGION_UNUSABLE);
    }
    assert_unchanged(&before);
}

static void fixed_overhead_is_as_documented(void **state)
{
    (void)state;
    const size_t padding = GRANULE - 8;
    assert_in_range(allot_heap_stats(fresh_heap(65536).heap).overhead_bytes, 352, 352 + padding);
    assert_true(allot_heap_stats(fresh_heap(512).heap).overhead_bytes <= 248 + padding);
    if (GRANULE == 8) {
        assert_int_equal(allot_heap_stats(fresh_heap(256).heap).overhead_bytes, 160);
    }
}

/// Pages with an unreadable one after each.
static uint8_t *scattered_pages(size_t count)
{
    uint8_t *const memory = fenced_memory(count * 8192);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(mprotect(memory + i * 8192 + 4096, 4096, PROT_NONE), 0);
    }
    return memory;
}

static void regions_are_added_in_any_order_up_to_the_limit(void **state)
{
    (void)state;
    static const size_t order[] = {4, 6, 1, 8, 0, 5, 2, 7, 3};
    uint8_t *const pages = scattered_pages(COUNT_OF(order));
    allot_heap *const heap = allot_heap_init(pages + order[0] * 8192, 4096);
    void *blocks[ALLOT_HEAP_MAX_REGIONS] = {must_alloc(heap, 3000)};
    for (size_t i = 1; i < ALLOT_HEAP_MAX_REGIONS; i++) {
        uint8_t *const region = pages + order[i] * 8192 + i;
        assert_int_equal(allot_heap_add_region(heap, region, 4096 - i), ALLOT_REGION_ADDED);
        blocks[i] = must_alloc(heap, 3000);
        assert_in_range(blocks[i], region, region + 1000);
        for (size_t j = 0; j <= i; j++) {
            assert_true(allot_heap_usable_size(heap, blocks[j]) >= 3000);
        }
        assert_int_equal(assert_sound(heap).used_blocks, i + 1);
    }
    assert_int_equal(allot_heap_add_region(heap, pages + order[8] * 8192, 4096),
                     ALLOT_REGION_TOO_MANY);
    for (size_t i = 0; i < ALLOT_HEAP_MAX_REGIONS; i++) {
        allot_heap_free(heap, blocks[i]);
    }
    assert_int_equal(assert_sound(heap).free_blocks, ALLOT_HEAP_MAX_REGIONS);
    assert_int_equal(allot_heap_stats(heap).total_bytes, 8 * 4096 - 28);
}

static void no_block_spans_two_regions_even_adjacent_ones(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory((size_t)3 * 4096);
    allot_heap *const heap = allot_heap_init(memory + 4096, 4096);
    void *const last = must_alloc(heap, allot_heap_largest_alloc(heap));
    assert_int_equal(allot_heap_add_region(heap, memory + 8192, 4096), ALLOT_REGION_ADDED);
    assert_int_equal(allot_heap_add_region(heap, memory, 4096), ALLOT_REGION_ADDED);
    allot_heap_free(heap, last);
    assert_null(allot_heap_alloc(heap, 4096));
    assert_int_equal(assert_sound(heap).free_blocks, 3);
}

static void a_pointer_between_regions_is_foreign_and_not_read(void **state)
{
    (void)state;
    needs_checks();
    uint8_t *const pages = scattered_pages(3);
    allot_heap *const heap = allot_heap_init(pages + 8192, 4096);
    assert_int_equal(allot_heap_add_region(heap, pages, 4096), ALLOT_REGION_ADDED);
    assert_int_equal(allot_heap_add_region(heap, pages + 16384, 4096), ALLOT_REGION_ADDED);
    for (size_t gap = 0; gap < 3; gap++) {
        for (size_t offset = 4096; offset <= 8192; offset += 8) {
            allot_heap_free(heap, pages + gap * 8192 + offset);
            assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, pages + gap * 8192 + offset);
        }
    }
    assert_sound(heap);
}

static void overlapping_memory_is_refused(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(16384);
    allot_heap *const heap = allot_heap_init(memory + 4096, 4096);
    assert_int_equal(allot_heap_add_region(heap, memory + 12288, 1024), ALLOT_REGION_ADDED);
    const snapshot before = take_snapshot(memory, 16384);
    static const size_t cases[][2] = {{4096, 4096}, {0, 4097},     {8191, 1024}, {5000, 512},
                                      {0, 16384},   {12288, 1024}, {11776, 576}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(allot_heap_add_region(heap, memory + cases[i][0], cases[i][1]),
                         ALLOT_REGION_OVERLAPS);
    }
    assert_unchanged(&before);
}

static void a_heap_of_a_kibibyte_takes_a_region_of_any_size(void **state)
{
    (void)state;
    const size_t large = ALLOT_HEAP_MAX_BYTES;
    uint8_t *const memory = fenced_memory(large + 4096);
    allot_heap *const tiny = allot_heap_init(memory, 512);
    assert_int_equal(allot_heap_add_region(tiny, memory + 4096, large), ALLOT_REGION_TOO_LARGE);
    assert_int_equal(allot_heap_add_region(tiny, memory + 4096, 512), ALLOT_REGION_ADDED);
    assert_works_in_full(tiny, memory + 4096, 512);

    allot_heap *const heap = allot_heap_init(memory, 1024);
    assert_int_equal(allot_heap_add_region(heap, memory + 4096, large), ALLOT_REGION_ADDED);
    assert_works_in_full(heap, memory + 4096, large);
}

static void a_wide_machine_reaches_two_gibibytes_each_way(void **state)
{
    (void)state;
#if UINTPTR_MAX > UINT32_MAX
    const size_t reach = (size_t)1 << 31;
    uint8_t *const middle = fenced_memory(3 * reach + 16384) + reach + 8192;
    allot_heap *const heap = allot_heap_init(middle, 4096);
    uint8_t *const block = must_alloc(heap, 3000);
    assert_int_equal(allot_heap_add_region(heap, middle + reach - 2048, 4096),
                     ALLOT_REGION_TOO_FAR);
    assert_int_equal(allot_heap_add_region(heap, middle - reach, 4096), ALLOT_REGION_TOO_FAR);
    assert_int_equal(allot_heap_add_region(heap, middle + reach - 4096, 4096), ALLOT_REGION_ADDED);
    assert_int_equal(allot_heap_add_region(heap, middle - reach + 128, 4096), ALLOT_REGION_ADDED);
    void *const far[] = {must_alloc(heap, 3000), must_alloc(heap, 3000)};
    allot_heap_free(heap, far[0]);
    allot_heap_free(heap, far[1]);
    if (ALLOT_CHECKS) {
        allot_heap_free(heap, block + 2 * reach); // The same low 32 bits as a live block.
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, block + 2 * reach);
    }
    assert_int_equal(assert_sound(heap).used_blocks, 1);
#else
    skip();
#endif
}

int run_region_tests(void)
{
    const struct CMUnitTest regions[] = {
        PROMISE(every_small_size_works_at_every_offset_and_stays_inside),
        PROMISE(the_largest_heap_works),
        PROMISE(unusable_memory_is_refused_untouched),
        PROMISE(fixed_overhead_is_as_documented),
        PROMISE(regions_are_added_in_any_order_up_to_the_limit),
        PROMISE(no_block_spans_two_regions_even_adjacent_ones),
        PROMISE(a_pointer_between_regions_is_foreign_and_not_read),
        PROMISE(overlapping_memory_is_refused),
        PROMISE(a_heap_of_a_kibibyte_takes_a_region_of_any_size),
        PROMISE(a_wide_machine_reaches_two_gibibytes_each_way),
    };
    return cmocka_run_group_tests(regions, NULL, NULL);
}
