// What is particular to the pool under guard.
#include "guard/fixture.h"
#include "support/accounts.h"

#include <allot/pool.h>

ALLOT_POOL_DEFINE(odd_pool, 5, 1, 3);

static void assert_serves(allot_pool *pool, size_t count, size_t bytes, size_t alignment)
{
    void *blocks[40];
    assert_int_equal(allot_pool_capacity(pool), count);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count; i++) {
            blocks[i] = allot_pool_alloc(pool);
            assert_int_equal((uintptr_t)blocks[i] % (alignment < 8 ? 8 : alignment), 0);
            assert_int_equal(allot_pool_usable_size(pool, blocks[i]), bytes);
            assert_true(allot_pool_owns(pool, blocks[i]));
            fill_pattern(blocks[i], bytes, 1);
        }
        assert_null(allot_pool_alloc(pool));
        assert_int_equal(take_reports().shortage_bytes, bytes);
        for (size_t i = 0; i < count; i++) {
            allot_pool_free(pool, blocks[i]);
        }
        assert_int_equal(assert_accounts_agree(allot_pool_as_allocator(pool)).used_bytes, 0);
    }
    assert_true(allot_pool_check(pool));
}

static void the_stated_size_serves_exactly_its_count_at_any_alignment(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(32768);
    assert_serves(odd_pool_init(), 3, 5, 1);
    for (size_t alignment = 1; alignment <= 512; alignment *= 2) {
        for (size_t count = 1; count <= 33; count += 16) {
            const size_t block_bytes = alignment / 2 + count;
            uint8_t *const start = memory + (alignment == 2 || alignment == 4 ? 4 : 0);
            assert_serves(allot_pool_init(start, ALLOT_POOL_BYTES(block_bytes, alignment, count),
                                          block_bytes, alignment),
                          count, block_bytes, alignment);
        }
    }
}

SITE_FUNCTION static uint8_t *alloc_from_pool(allot_pool *pool)
{
    uint8_t *const block = allot_pool_alloc(pool);
    NO_TAIL_CALL();
    return block;
}

SITE_FUNCTION static void free_to_pool(allot_pool *pool, void *block)
{
    allot_pool_free(pool, block);
    NO_TAIL_CALL();
}

static void a_block_has_the_size_given_to_init_and_its_padding_is_guarded(void **state)
{
    (void)state;
    allot_pool *const pool = allot_pool_init(fenced_memory(4096), 4096, 10, 64);
    allocator = allot_pool_as_allocator(pool);
    uint8_t *const block = alloc_from_pool(pool);
    assert_null(alloc_here(65));
    assert_null(alloc_here(64)); // The guards have some of the padding.
    assert_null(realloc_here(block, 10, 65));
    assert_null(allot_aligned_alloc(allocator, 128, 1));
    assert_int_equal(take_reports().shortages, 4);
    END_IF_SANITIZED();
    block[30] ^= 1;
    free_to_pool(pool, block);
    const allot_report report = claim_fault(ALLOT_FAULT_OVERRUN, block);
    assert_int_equal(report.offset, 30);
    assert_int_equal(report.label.bytes, 10);
    assert_site_in(report.label.allocated_at, alloc_from_pool);
    block[30] ^= 1;
    free_to_pool(pool, block);
    free_here(block);
    assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, block).label.freed_at, free_to_pool);
}

static void a_request_may_have_the_padding_as_it_may_without_guards(void **state)
{
    (void)state;
    allocator = allot_pool_as_allocator(allot_pool_init(fenced_memory(4096), 4096, 20, 8));
    uint8_t *const block = allot_aligned_alloc(allocator, 8, 24);
    assert_int_equal(allot_usable_size(allocator, block), 24);
    fill_pattern(block, 24, 1);
    assert_null(allot_aligned_alloc(allocator, 8, 25));
    assert_int_equal(take_reports().shortages, 1);
    assert_true(whole_check());
}

int test_pool(void)
{
    const struct CMUnitTest tests[] = {
        GUARD_PROMISE(the_stated_size_serves_exactly_its_count_at_any_alignment),
        GUARD_PROMISE(a_block_has_the_size_given_to_init_and_its_padding_is_guarded),
        GUARD_PROMISE(a_request_may_have_the_padding_as_it_may_without_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
