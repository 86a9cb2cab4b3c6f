#include "slab/fixture.h"

#include <string.h>

#define NET_TABLE(ROW) ROW(1, 31) ROW(100, 60) ROW(256, 0) ROW(1500, 1)
ALLOT_SLAB_DEFINE(net, NET_TABLE);

static const allot_slab_row table[] = {{1, 31}, {100, 60}, {256, 0}, {1500, 1}};

static void assert_serves_its_table_and_no_more(allot_slab *slab)
{
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        for (uint32_t i = 0; i < table[row].count; i++) {
            memset(must_alloc(slab, table[row].bytes), 0, ALLOT_SLAB_SLOT_BYTES(table[row].bytes));
        }
        assert_null(allot_slab_alloc(slab, table[row].bytes));
        assert_ptr_equal(take_reports().allocator, slab);
    }
    const allot_stats stats = assert_sound(slab);
    assert_int_equal(stats.free_bytes, 0);
    assert_int_equal(stats.failures, COUNT_OF(table));
    assert_int_equal(stats.last_failure.bytes, 1500);
}

static void a_defined_slab_serves_its_table_and_no_more(void **state)
{
    (void)state;
    assert_serves_its_table_and_no_more(net_init(NULL));
}

static void the_stated_size_is_enough_and_less_is_not_at_any_address(void **state)
{
    (void)state;
    assert_int_equal(allot_slab_bytes(table, COUNT_OF(table)), ALLOT_SLAB_BYTES(NET_TABLE));
    for (size_t lead = 0; lead < ALLOT_ALIGNMENT; lead++) {
        const size_t bytes = ALLOT_SLAB_BYTES(NET_TABLE) + lead;
        uint8_t *const memory = fenced_memory(bytes);
        const snapshot before = take_snapshot(memory, bytes);
        assert_null(allot_slab_init_fixed(memory, bytes - 1, table, COUNT_OF(table), NULL));
        assert_unchanged(&before);
        assert_serves_its_table_and_no_more(
            allot_slab_init_fixed(memory, bytes, table, COUNT_OF(table), NULL));
    }
}

static void a_bad_table_or_unusable_memory_is_refused(void **state)
{
    (void)state;
    static const allot_slab_row bad[][2] = {
        {{0, 1}, {128, 1}},         {{128, 1}, {64, 1}},
        {{1, 1}, {2, 1}},           {{8, 1}, {ALLOT_SLAB_MAX_SLOT_BYTES + 1, 1}},
        {{8, 1}, {UINT32_MAX, 1}},  {{8, 1}, {1024, 1U << 22}},
        {{8, UINT32_MAX}, {128, 1}}};
    uint8_t *const memory = fenced_memory(HEAP_BYTES);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(allot_slab_bytes(bad[i], 2), 0);
        assert_null(allot_slab_init_fixed(memory, HEAP_BYTES, bad[i], 2, NULL));
    }
    assert_null(allot_slab_init_fixed(memory, HEAP_BYTES, table, 0, NULL));
    assert_null(allot_slab_init_fixed(memory, HEAP_BYTES, NULL, 1, NULL));
    assert_null(allot_slab_init_fixed(NULL, HEAP_BYTES, table, 1, NULL));
    assert_null(allot_slab_init_fixed(memory, ALLOT_SLAB_MAX_BYTES + 1, table, 1, NULL));
    assert_null(allot_slab_init_fixed(wrapping_memory(HEAP_BYTES), HEAP_BYTES, table, 1, NULL));
    // Its pages alone would be within the limit.
    const allot_slab_row nearly = {1024,
                                   ALLOT_SLAB_MAX_BYTES / ALLOT_SLAB_ROW_BYTES(1024, 30) * 30};
    assert_int_equal(allot_slab_bytes(&nearly, 1), 0);
}

static void the_most_rows_and_the_largest_slots_work(void **state)
{
    (void)state;
    allot_slab_row rows[ALLOT_SLAB_MAX_ROWS + 1];
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = (allot_slab_row){ALLOT_SLAB_MAX_SLOT_BYTES - (ALLOT_SLAB_MAX_ROWS - i) * STEP,
                                   i + 2 > ALLOT_SLAB_MAX_ROWS ? 31 : 1};
    }
    assert_int_equal(allot_slab_bytes(rows, COUNT_OF(rows)), 0);
    const fixture f = fixed_slab(rows + 1, ALLOT_SLAB_MAX_ROWS, NULL);
    for (size_t row = 1; row < COUNT_OF(rows); row++) {
        void *blocks[31];
        for (uint32_t i = 0; i < rows[row].count; i++) {
            blocks[i] = must_alloc(f.slab, rows[row].bytes);
        }
        for (uint32_t i = 0; i < rows[row].count; i++) {
            assert_int_equal(allot_slab_usable_size(f.slab, blocks[i]), rows[row].bytes);
            allot_slab_free(f.slab, blocks[i]);
        }
    }
    assert_int_equal(assert_sound(f.slab).used_bytes, 0);
}

static bool lies_in(const fixture *f, const uint8_t *block)
{
    return (uintptr_t)block - (uintptr_t)f->memory < f->bytes;
}

static void the_heap_serves_what_the_table_does_not(void **state)
{
    (void)state;
    const fixture f = fixed_slab(table, COUNT_OF(table), fenced_heap(HEAP_BYTES));
    assert_true(lies_in(&f, must_alloc(f.slab, 1000)));
    uint8_t *const others[] = {must_alloc(f.slab, 1000), must_alloc(f.slab, 200),
                               must_alloc(f.slab, 5000), allot_slab_aligned_alloc(f.slab, 512, 1)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_true(others[i] != NULL && !lies_in(&f, others[i]));
        allot_slab_free(f.slab, others[i]);
    }
    assert_int_equal(allot_heap_stats(f.heap).used_bytes, 0);
    assert_int_equal(assert_sound(f.slab).total_bytes, f.bytes + HEAP_BYTES);
}

static void a_shrunk_block_leaves_its_row(void **state)
{
    (void)state;
    const fixture f = fixed_slab(table, COUNT_OF(table), fenced_heap(HEAP_BYTES));
    for (size_t bytes = 100; bytes <= 200; bytes += 100) {
        uint8_t *const large = must_alloc(f.slab, 1500);
        assert_true(lies_in(&f, large));
        fill_pattern(large, 1500, 1);
        uint8_t *const small = allot_slab_realloc(f.slab, large, bytes);
        assert_true(small != large && has_pattern(small, bytes, 1));
    }
}

static void success_within_the_counts_never_depends_on_history(void **state)
{
    (void)state;
    const fixture f = fixed_slab(table, COUNT_OF(table), NULL);
    void *blocks[100] = {0};
    uint32_t rows[100] = {0};
    uint32_t live[COUNT_OF(table)] = {0};
    uint32_t seed = 1;
    for (int step = 0; step < 50000; step++) {
        const uint32_t i = random_below(&seed, COUNT_OF(blocks));
        const uint32_t row = random_below(&seed, COUNT_OF(table));
        live[rows[i]] -= blocks[i] != NULL ? 1 : 0;
        if (live[row] == table[row].count || step % 3 == 0) {
            allot_slab_free(f.slab, blocks[i]);
            blocks[i] = NULL;
        }
        if (live[row] < table[row].count) {
            blocks[i] = allot_slab_realloc(f.slab, blocks[i], table[row].bytes);
            assert_non_null(blocks[i]);
            rows[i] = row;
            live[row]++;
        }
        if (step % 1000 == 0) {
            allot_slab_reset_low_water(f.slab);
            assert_sound(f.slab);
        }
    }
}

static void each_row_knows_its_peak_until_the_mark_is_reset(void **state)
{
    (void)state;
    const fixture f = fixed_slab(table, COUNT_OF(table), NULL);
    void *blocks[45];
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            blocks[i] = must_alloc(f.slab, 100);
        }
        const size_t lowest = allot_slab_stats(f.slab).free_bytes;
        for (size_t i = 1; i < COUNT_OF(blocks); i++) {
            allot_slab_free(f.slab, blocks[i]);
        }
        assert_int_equal(assert_sound(f.slab).lowest_free_bytes, lowest);
        const allot_slab_usage usage = allot_slab_class_usage(f.slab, 1);
        assert_int_equal(usage.slot_bytes, ALLOT_SLAB_SLOT_BYTES(100));
        assert_int_equal(usage.slots, 60);
        assert_int_equal(usage.used_slots, round + 1);
        assert_int_equal(usage.peak_slots, round + 45);
    }
    allot_slab_reset_low_water(f.slab);
    assert_int_equal(allot_slab_class_usage(f.slab, 1).peak_slots, 3);
    const allot_stats stats = assert_sound(f.slab);
    assert_int_equal(stats.lowest_free_bytes, stats.free_bytes);
    assert_int_equal(allot_slab_class_usage(f.slab, COUNT_OF(table)).slot_bytes, 0);
}

static void sizes_that_could_wrap_fail_with_or_without_a_heap(void **state)
{
    (void)state;
    assert_huge_sizes_fail(allot_slab_as_allocator(net_init(NULL)));
    assert_huge_sizes_fail(allot_slab_as_allocator(net_init(fenced_heap(HEAP_BYTES))));
}

static void a_walk_that_is_stopped_in_the_table_leaves_out_the_heap(void **state)
{
    (void)state;
    const fixture f = fixed_slab(table, 1, fenced_heap(4096));
    int visits = 0;
    assert_true(allot_slab_walk(f.slab, stop_at_once, &visits));
    assert_int_equal(visits, 1);
}

int run_fixed_tests(void)
{
    const struct CMUnitTest fixed[] = {
        PROMISE(a_defined_slab_serves_its_table_and_no_more),
        PROMISE(the_stated_size_is_enough_and_less_is_not_at_any_address),
        PROMISE(a_bad_table_or_unusable_memory_is_refused),
        PROMISE(the_most_rows_and_the_largest_slots_work),
        PROMISE(the_heap_serves_what_the_table_does_not),
        PROMISE(a_shrunk_block_leaves_its_row),
        PROMISE(success_within_the_counts_never_depends_on_history),
        PROMISE(each_row_knows_its_peak_until_the_mark_is_reset),
        PROMISE(sizes_that_could_wrap_fail_with_or_without_a_heap),
        PROMISE(a_walk_that_is_stopped_in_the_table_leaves_out_the_heap),
    };
    return cmocka_run_group_tests(fixed, NULL, NULL);
}
