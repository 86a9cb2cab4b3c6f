#include "slab/fixture.h"

typedef struct held {
    uint8_t *block;
    size_t bytes;
    uint32_t pattern;
} held;

/// Frees, allocates or reallocates one block. Failure has to be reported, and to change nothing.
static void take_step(allot_slab *slab, held *one, uint32_t *seed, bool is_draining)
{
    assert_true(has_pattern(one->block, one->bytes, one->pattern));
    const uint32_t choice = random_below(seed, 8);
    if (choice < 5 || is_draining) {
        allot_slab_free(slab, one->block);
        *one = (held){0};
    }
    if (choice == 0 || is_draining) {
        return;
    }
    const size_t bytes = random_size(seed, 12);
    const size_t alignment = random_below(seed, 16) == 0 ? 1U << random_below(seed, 10) : 1U;
    uint8_t *const block = allot_slab_aligned_realloc(slab, one->block, alignment, bytes);
    const reports told = take_reports();
    assert_int_equal(told.faults, 0);
    assert_int_equal(told.shortages, block == NULL ? 1 : 0);
    if (block == NULL) {
        assert_true(one->block == NULL || bytes > one->bytes || alignment > ALLOT_ALIGNMENT);
        return;
    }
    assert_int_equal((uintptr_t)block % alignment + (uintptr_t)block % ALLOT_ALIGNMENT, 0);
    assert_true(has_pattern(block, bytes < one->bytes ? bytes : one->bytes, one->pattern));
    *one = (held){block, allot_slab_usable_size(slab, block), *seed};
    assert_true(one->bytes >= bytes);
    fill_pattern(block, one->bytes, one->pattern);
}

static void run_randomly(allot_slab *slab, uint32_t seed)
{
    static held blocks[2000];
    for (int step = 0; step < 30000; step++) {
        take_step(slab, &blocks[random_below(&seed, COUNT_OF(blocks))], &seed, step / 5000 == 3);
        if (step % 500 == 0) {
            assert_sound(slab);
        }
        if (step % 7000 == 0) {
            allot_slab_reset_low_water(slab);
        }
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        take_step(slab, &blocks[i], &seed, true);
    }
    assert_int_equal(assert_sound(slab).used_bytes, 0);
}

static void a_growing_slab_keeps_every_block_and_gives_all_back(void **state)
{
    (void)state;
    for (uint32_t bytes = 3001; bytes < 4 << 20; bytes *= 4) {
        const fixture f = growing_slab(bytes);
        const size_t whole = allot_heap_largest_alloc(f.heap);
        run_randomly(f.slab, bytes);
        allot_slab_trim(f.slab);
        assert_int_equal(allot_heap_largest_alloc(f.heap), whole);
    }
}

static void a_growing_slab_keeps_every_block_in_adjacent_regions(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(200000);
    allot_heap *const heap = allot_heap_init(memory + 150001, 49999);
    assert_int_equal(allot_heap_add_region(heap, memory + 10003, 139998), ALLOT_REGION_ADDED);
    assert_int_equal(allot_heap_add_region(heap, memory, 10003), ALLOT_REGION_ADDED);
    run_randomly(allot_slab_init(heap), 1);
}

static void a_fixed_slab_keeps_every_block_with_or_without_a_heap(void **state)
{
    (void)state;
    static const allot_slab_row rows[] = {{8, 700}, {72, 301}, {192, 0}, {300, 29}, {3000, 61}};
    run_randomly(fixed_slab(rows, COUNT_OF(rows), NULL).slab, 2);
    run_randomly(fixed_slab(rows, COUNT_OF(rows), fenced_heap(65536)).slab, 3);
}

static void placement_does_not_depend_on_the_address(void **state)
{
    (void)state;
    uint8_t *const memory[] = {fenced_memory(65536), fenced_memory(65536 + 192)};
    allot_slab *const slabs[] = {allot_slab_init(allot_heap_init(memory[0], 65536)),
                                 allot_slab_init(allot_heap_init(memory[1], 65536))};
    uint8_t *blocks[2][100] = {{0}};
    uint32_t seed = 1;
    for (int step = 0; step < 5000; step++) {
        const uint32_t i = random_below(&seed, 100);
        const size_t bytes = random_size(&seed, 10);
        for (size_t which = 0; which < 2; which++) {
            allot_slab_free(slabs[which], blocks[which][i]);
            blocks[which][i] = must_alloc(slabs[which], bytes);
        }
        assert_int_equal(blocks[0][i] - memory[0], blocks[1][i] - memory[1]);
    }
}

int run_random_tests(void)
{
    const struct CMUnitTest random[] = {
        PROMISE(a_growing_slab_keeps_every_block_and_gives_all_back),
        PROMISE(a_growing_slab_keeps_every_block_in_adjacent_regions),
        PROMISE(a_fixed_slab_keeps_every_block_with_or_without_a_heap),
        PROMISE(placement_does_not_depend_on_the_address),
    };
    return cmocka_run_group_tests(random, NULL, NULL);
}
