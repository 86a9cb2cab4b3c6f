// Correct use, which guards must not disturb.
#include "guard/fixture.h"
#include "support/accounts.h"

static void a_block_has_exactly_the_bytes_asked_for_and_a_label(void **state)
{
    (void)state;
    current_owner = 3;
    for (size_t bytes = 0; bytes <= 100; bytes++) {
        uint8_t *const block = alloc_here(bytes);
        allot_label label;
        assert_int_equal((uintptr_t)block % ALLOT_ALIGNMENT, 0);
        assert_int_equal(allot_usable_size(allocator, block), bytes);
        assert_true(allot_read_label(allocator, block, &label));
        assert_ptr_equal(label.block, block);
        assert_int_equal(label.bytes, bytes);
        assert_int_equal(label.owner.number, 3);
        assert_site_in(label.allocated_at, alloc_here);
        assert_false(allot_read_label(allocator, block + 8, &label));
        fill_pattern(block, bytes, 1);
        free_here(block);
        assert_false(allot_read_label(allocator, block, &label));
    }
}

static void a_wrapper_can_name_its_caller(void **state)
{
    (void)state;
    const allot_site site = {(uintptr_t)free_here + 5};
    allot_label label;
    assert_true(allot_read_label(
        allocator, allot_realloc_at(allocator, NULL, 0, ALLOT_ALIGNMENT, 10, site), &label));
    assert_int_equal(label.allocated_at.address, site.address);
}

static void freed_blocks_count_as_free_while_they_wait(void **state)
{
    (void)state;
    needs_reuse();
    free_here(alloc_here(100)); // Whatever the allocator sets up for the size is then there.
    const allot_stats before = allot_stats_of(allocator);
    free_here(alloc_here(100));
    const allot_stats after = allot_stats_of(allocator);
    assert_int_equal(after.used_bytes, before.used_bytes);
    assert_int_equal(after.free_bytes, before.free_bytes);
    assert_int_equal(after.lowest_free_bytes, before.lowest_free_bytes);
}

static size_t fill_with_blocks(uint8_t **blocks, size_t capacity)
{
    size_t count = 0;
    while ((blocks[count] = alloc_here(100)) != NULL) {
        assert_in_range(++count, 1, capacity - 1);
    }
    assert_int_equal(take_reports().shortages, 1);
    return count;
}

static void the_quarantine_yields_to_a_request_that_would_fail(void **state)
{
    (void)state;
    needs_reuse();
    uint8_t *blocks[1000];
    const size_t count = fill_with_blocks(blocks, COUNT_OF(blocks));
    assert_int_equal(allot_stats_of(allocator).failures, 1);
    assert_int_equal(allot_stats_of(allocator).last_failure.bytes, 100);
    for (size_t i = 0; i < count; i++) {
        free_here(blocks[i]);
        blocks[i] = alloc_here(100);
        assert_non_null(blocks[i]);
    }
    assert_int_equal(take_reports().shortages, 0);
}

static void a_request_releases_only_the_oldest_block_if_that_is_enough(void **state)
{
    (void)state;
    needs_reuse();
    uint8_t *blocks[1000] = {NULL};
    (void)fill_with_blocks(blocks, COUNT_OF(blocks));
    free_here(blocks[2]);
    free_here(blocks[0]);
    assert_ptr_equal(alloc_here(100), blocks[2]);
    assert_ptr_equal(alloc_here(100), blocks[0]);
}

static void shrinking_never_fails(void **state)
{
    (void)state;
    uint8_t *blocks[2000] = {NULL};
    (void)fill_with_blocks(blocks, COUNT_OF(blocks));
    while (alloc_here(0) != NULL) {
    }
    (void)take_reports();
    assert_true(allot_fail_request(allocator, 1, ALLOT_FAIL_FROM_THEN_ON));
    assert_true(allot_set_quota(allocator, (allot_owner){0}, 0));
    fill_pattern(blocks[1], 100, 7);
    for (size_t bytes = 99; bytes > 90; bytes--) {
        blocks[1] = realloc_here(blocks[1], bytes + 1, bytes);
        assert_non_null(blocks[1]);
        assert_true(has_pattern(blocks[1], bytes, 7));
        assert_int_equal(allot_usable_size(allocator, blocks[1]), bytes);
    }
    assert_true(whole_check());
}

static void sizes_that_would_wrap_fail_and_change_nothing(void **state)
{
    (void)state;
    uint8_t *const block = alloc_here(10);
    for (size_t below = 0; below <= 128; below++) {
        const size_t sizes[] = {SIZE_MAX - below, UINT32_MAX - below, ((size_t)1 << 30) - below};
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            assert_null(alloc_here(sizes[i]));
            assert_null(realloc_here(block, 10, sizes[i]));
            assert_null(allot_aligned_alloc(allocator, 64, sizes[i]));
            const reports told = take_reports();
            assert_int_equal(told.shortages, 3);
            assert_int_equal(told.shortage_bytes, sizes[i]);
        }
    }
    assert_int_equal(allot_account_of(allocator, (allot_owner){0}).live_bytes, 10);
    assert_int_equal(allot_account_of(allocator, (allot_owner){0}).peak_bytes, 10);
}

typedef struct held_block {
    uint8_t *address;
    size_t bytes;
    uint8_t owner;
} held_block;

static void assert_accounts_match(const held_block *held, size_t count)
{
    for (uint8_t owner = 0; owner < ALLOT_OWNERS; owner++) {
        size_t blocks = 0;
        size_t bytes = 0;
        for (size_t i = 0; i < count; i++) {
            if (held[i].address != NULL && held[i].owner == owner) {
                blocks++;
                bytes += held[i].bytes;
            }
        }
        assert_int_equal(allot_account_of(allocator, (allot_owner){owner}).live_blocks, blocks);
        assert_int_equal(allot_account_of(allocator, (allot_owner){owner}).live_bytes, bytes);
    }
}

/// Large enough to run out of memory often.
static void random_calls_keep_contents_and_accounts(void **state)
{
    (void)state;
    held_block held[100] = {{NULL, 0, 0}};
    uint32_t seed = 5;
    allot_check_cursor cursor = {0};
    for (unsigned step = 0; step < (ALLOT_VALGRIND ? 1500U : 8000U); step++) {
        const uint32_t index = random_below(&seed, COUNT_OF(held));
        held_block *const block = &held[index];
        const size_t bytes =
            (step % 2 != 0 ? random_size(&seed, 8) : random_below(&seed, 4096)) % tested->max_bytes;
        const size_t alignment =
            step % 8 == 0 ? tested->max_alignment >> random_below(&seed, 3) : 1U;
        current_owner = (uint8_t)random_below(&seed, ALLOT_OWNERS);
        if (random_below(&seed, 4) == 0) {
            assert_true(has_pattern(block->address, block->bytes, index));
            free_here(block->address);
            *block = (held_block){NULL, 0, 0};
            continue;
        }
        uint8_t *const moved =
            allot_aligned_realloc(allocator, block->address, block->bytes, alignment, bytes);
        assert_int_equal(take_reports().shortages, moved == NULL);
        if (moved != NULL) {
            assert_int_equal((uintptr_t)moved % alignment, 0);
            assert_true(has_pattern(moved, bytes < block->bytes ? bytes : block->bytes, index));
            fill_pattern(moved, bytes, index);
            *block = (held_block){moved, bytes, current_owner};
        }
        assert_int_not_equal(allot_check_step(allocator, &cursor, 3), ALLOT_CHECK_DAMAGED);
        if (step % 100 == 0) {
            assert_accounts_match(held, COUNT_OF(held));
            (void)assert_accounts_agree(allocator);
        }
    }
}

int test_use(void)
{
    const struct CMUnitTest tests[] = {
        SUBJECT_PROMISE(a_block_has_exactly_the_bytes_asked_for_and_a_label),
        SUBJECT_PROMISE(a_wrapper_can_name_its_caller),
        SUBJECT_PROMISE(freed_blocks_count_as_free_while_they_wait),
        SUBJECT_PROMISE(the_quarantine_yields_to_a_request_that_would_fail),
        SUBJECT_PROMISE(a_request_releases_only_the_oldest_block_if_that_is_enough),
        SUBJECT_PROMISE(shrinking_never_fails),
        SUBJECT_PROMISE(sizes_that_would_wrap_fail_and_change_nothing),
        SUBJECT_PROMISE(random_calls_keep_contents_and_accounts),
    };
    return RUN_ON_SUBJECTS(tests);
}
