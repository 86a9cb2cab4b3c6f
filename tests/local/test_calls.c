// What one local promises its own thread.
#include "local/fixture.h"

#include <string.h>

static void every_size_gives_an_aligned_block_that_is_large_enough(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    for (size_t bytes = 0; bytes < 700; bytes++) {
        uint8_t *const block = must_alloc(f.own, bytes);
        const size_t usable = allot_local_usable_size(f.own, block);
        assert_int_equal((uintptr_t)block % ALLOT_ALIGNMENT, 0);
        assert_in_range(usable, bytes, bytes + bytes / 4 + 64);
        memset(block, 0xFF, usable);
        allot_local_free(f.own, block);
    }
    assert_int_equal(assert_sound(f.own).used_bytes, 0);
    assert_leaves_no_trace(&f);
}

static void every_alignment_is_met(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    for (size_t alignment = 1; alignment <= 8192; alignment *= 2) {
        void *blocks[12];
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            blocks[i] = allot_local_aligned_alloc(f.own, alignment, i * i * 5);
            assert_true(blocks[i] != NULL && (uintptr_t)blocks[i] % alignment == 0);
            assert_true(allot_local_usable_size(f.own, blocks[i]) >= i * i * 5);
        }
        assert_sound(f.own);
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            allot_local_free(i % 2 == 0 ? f.own : f.other, blocks[i]);
        }
    }
    assert_null(allot_local_aligned_alloc(f.own, 24, 8));
    assert_null(allot_local_aligned_realloc(f.own, NULL, 0, 8));
    assert_leaves_no_trace(&f);
}

static void calloc_zeroes_memory_that_was_used(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    static const uint8_t zeros[3000];
    for (size_t bytes = 3; bytes <= sizeof zeros; bytes *= 10) {
        allot_local_free(f.own, memset(must_alloc(f.own, bytes), 0xFF, bytes));
        assert_memory_equal(allot_local_calloc(f.own, 3, bytes / 3), zeros, bytes);
    }
}

static void sizes_that_could_wrap_fail(void **state)
{
    (void)state;
    assert_huge_sizes_fail(allot_local_as_allocator(two_locals(HEAP_BYTES).own));
}

static void a_large_block_grows_in_place_and_shrinking_never_fails(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    uint8_t *const small = must_alloc(f.own, 1000);
    fill_pattern(small, 1000, 1);
    uint8_t *const block = allot_local_realloc(f.own, small, 50000);
    assert_true(block == small || (ALLOT_GUARDS && block != NULL));
    while (allot_heap_alloc(f.heap, 8) != NULL) {
    }
    take_reports();

    assert_null(allot_local_realloc(f.own, block, 60000));
    assert_int_equal(take_reports().shortages, 1);
    assert_ptr_equal(allot_local_realloc(f.own, block, 10), block);
    assert_int_equal(take_reports().shortages, 0);
    assert_true(has_pattern(block, 1000, 1));
}

static void a_thread_takes_no_lock_for_its_own_blocks(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    void *blocks[200];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = must_alloc(f.own, 48);
    }
    // Far more than a cache holds, and too few to empty a chunk.
    const unsigned long before = locks_taken;
    for (unsigned round = 0; round < 10; round++) {
        for (size_t i = 100; i < COUNT_OF(blocks); i += 3) {
            allot_local_free(f.own, blocks[i]);
        }
        for (size_t i = 100; i < COUNT_OF(blocks); i += 3) {
            blocks[i] = must_alloc(f.own, 48);
        }
    }
    assert_int_equal(locks_taken, before);
}

static void empty_chunks_go_back_to_the_heap(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    const size_t free_before = allot_heap_stats(f.heap).free_bytes;
    static void *blocks[2000];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = must_alloc(f.own, 64);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        allot_local_free(f.own, blocks[i * 7 % COUNT_OF(blocks)]);
    }
    // A spare, and one for each block in the cache.
    assert_in_range(held_by(f.own), 1, 5 * MOST_CHUNK_BYTES);
    assert_true(allot_local_usage_of(f.own).peak_held_bytes >= COUNT_OF(blocks) * 64);

    allot_local_trim(f.own);
    allot_local_reset_low_water(f.own);
    assert_int_equal(allot_local_usage_of(f.own).peak_held_bytes, 0);
    assert_int_equal(allot_local_stats(f.own).lowest_free_bytes, free_before);
}

static void a_quota_limits_one_local_and_no_other(void **state)
{
    (void)state;
    const size_t quota = 10000;
    const fixture f = two_locals(HEAP_BYTES);
    allot_local *const limited = allot_local_join(f.group, quota);
    void *const large = must_alloc(limited, 1000);
    size_t count = 0;
    while (allot_local_alloc(limited, 64) != NULL) {
        count++;
    }
    assert_int_equal(take_reports().shortage_bytes, 64);
    assert_in_range(count * 64, quota * 6 / 10, quota);
    assert_null(allot_local_realloc(limited, large, 2000));
    assert_in_range(allot_local_usage_of(limited).peak_held_bytes, quota * 9 / 10, quota);
    must_alloc(f.other, 2 * quota);

    allot_local_free(f.other, large);
    must_alloc(limited, 1000);
}

static void chunks_come_from_every_region_even_a_later_one(void **state)
{
    (void)state;
    const size_t region_bytes = 1 << 15;
    uint8_t *const memory = fenced_memory(3 * region_bytes);
    fixture f = {.heap = allot_heap_init(memory + region_bytes, region_bytes)};
    assert_int_equal(allot_heap_add_region(f.heap, memory, region_bytes), ALLOT_REGION_ADDED);
    f.group = allot_local_group_init(f.heap);
    f.own = allot_local_join(f.group, ALLOT_NO_QUOTA);
    assert_int_equal(allot_heap_add_region(f.heap, memory + 2 * region_bytes, region_bytes),
                     ALLOT_REGION_ADDED);
    static void *blocks[800];
    size_t count = 0;
    while ((blocks[count] = allot_local_alloc(f.own, 128)) != NULL) {
        count++;
    }
    assert_true(count * 128 > 2 * region_bytes);
    assert_int_equal(assert_sound(f.own).used_bytes, count * 128);
    while (count > 0) {
        allot_local_free(f.own, blocks[--count]);
    }
    assert_leaves_no_trace(&f);
}

static void a_heap_of_any_size_works_in_full_or_is_refused_untouched(void **state)
{
    (void)state;
    assert_null(allot_local_group_init(NULL));
    unsigned served = 0;
    for (size_t bytes = 1500; bytes < 8000; bytes += 97) {
        fixture f = {.heap = fenced_heap(bytes)};
        f.group = allot_local_group_init(f.heap);
        if (f.group == NULL) {
            assert_int_equal(allot_heap_stats(f.heap).used_bytes, 0);
            continue;
        }
        f.own = allot_local_join(f.group, ALLOT_NO_QUOTA);
        void *const block = f.own != NULL ? allot_local_alloc(f.own, 8) : NULL;
        served += block != NULL ? 1U : 0U;
        allot_local_post(f.group, block);
        assert_leaves_no_trace(&f);
    }
    assert_true(served > 10);
}

static void a_group_in_use_is_not_destroyed(void **state)
{
    (void)state;
    fixture f = two_locals(HEAP_BYTES);
    assert_false(allot_local_group_destroy(f.group));
    void *const block = must_alloc(f.own, 8);
    allot_local_leave(f.own);
    allot_local_leave(f.other);
    f.own = f.other = NULL;
    assert_false(allot_local_group_destroy(f.group));
    allot_local_post(f.group, block);
    assert_leaves_no_trace(&f);
}

int run_call_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(every_size_gives_an_aligned_block_that_is_large_enough),
        PROMISE(every_alignment_is_met),
        PROMISE(calloc_zeroes_memory_that_was_used),
        PROMISE(sizes_that_could_wrap_fail),
        PROMISE(a_large_block_grows_in_place_and_shrinking_never_fails),
        PROMISE(a_thread_takes_no_lock_for_its_own_blocks),
        PROMISE(empty_chunks_go_back_to_the_heap),
        PROMISE(a_quota_limits_one_local_and_no_other),
        PROMISE(chunks_come_from_every_region_even_a_later_one),
        PROMISE(a_heap_of_any_size_works_in_full_or_is_refused_untouched),
        PROMISE(a_group_in_use_is_not_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
