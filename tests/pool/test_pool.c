#include "support/accounts.h"
#include "support/testing.h"

#include <allot/arena.h>
#include <allot/pool.h>

#include <string.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    MOST_BLOCKS = 200,
};

typedef struct fixture {
    allot_pool *pool;
    size_t bytes;
    size_t stride;
    size_t count;
    uint8_t *first;
} fixture;

/// The pool ends where unreadable memory begins.
static fixture fresh_pool(size_t block_bytes, size_t alignment, size_t count)
{
    const size_t bytes = (size_t)ALLOT_POOL_BYTES(block_bytes, alignment, count);
    const size_t stride = (size_t)ALLOT_ROUND_UP(block_bytes, alignment);
    uint8_t *const memory = fenced_memory((size_t)ALLOT_ROUND_UP(bytes, 4));
    allot_pool *const pool = allot_pool_init(memory, bytes, block_bytes, alignment);
    assert_int_equal(allot_pool_capacity(pool), count);
    return (fixture){pool, bytes, stride, count, memory + bytes - count * stride};
}

static allot_stats assert_sound(allot_pool *pool)
{
    assert_true(allot_pool_check(pool));
    return assert_accounts_agree(allot_pool_as_allocator(pool));
}

static void blocks_lie_side_by_side_until_the_pool_is_empty(void **state)
{
    (void)state;
    const fixture f = fresh_pool(12, 4, 65);
    for (size_t i = 0; i < f.count; i++) {
        assert_ptr_equal(allot_pool_alloc(f.pool), f.first + i * 12);
    }
    assert_null(allot_pool_alloc(f.pool));
    assert_int_equal(take_reports().shortage_bytes, 12);
    const allot_stats stats = assert_sound(f.pool);
    assert_int_equal(stats.free_bytes, 0);
    assert_int_equal(stats.failures, 1);
}

ALLOT_POOL_DEFINE(messages, 50, 32, 33);
ALLOT_POOL_DEFINE(flags, 1, 1, 1);

static void the_computed_size_is_enough_and_less_is_not(void **state)
{
    (void)state;
    assert_int_equal(allot_pool_capacity(messages_init()), 33);
    assert_int_equal(allot_pool_capacity(flags_init()), 1);
    uint8_t *const memory = fenced_memory((size_t)16 * PAGE);
    for (size_t alignment = 1; alignment <= 256; alignment *= 2) {
        for (size_t count = 2; count < 100; count++) {
            const size_t block_bytes = 1 + count % 37;
            const size_t exact = (size_t)ALLOT_POOL_BYTES(block_bytes, alignment, count);
            allot_pool *pool = allot_pool_init(memory, exact, block_bytes, alignment);
            assert_int_equal(allot_pool_capacity(pool), count);
            pool = allot_pool_init(memory, exact - 1, block_bytes, alignment);
            assert_int_equal(allot_pool_capacity(pool), count - 1);
        }
    }
}

static void small_memory_at_any_address_works_in_full_or_is_refused(void **state)
{
    (void)state;
    for (size_t bytes = 0; bytes < 400; bytes++) {
        uint8_t *const memory = fenced_memory(bytes + bytes % 7);
        allot_pool *const pool = allot_pool_init(memory, bytes, 10, 16);
        if (pool == NULL) {
            assert_true(bytes < ALLOT_POOL_BYTES(10, 16, 1) + 16);
            continue;
        }
        for (size_t i = 0; i < allot_pool_capacity(pool); i++) {
            uint8_t *const block = memset(allot_pool_alloc(pool), 0xFF, 16);
            assert_true((uintptr_t)block % 16 == 0 && block + 16 <= memory + bytes);
        }
        assert_int_equal(assert_sound(pool).total_bytes, bytes);
    }
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(PAGE);
    assert_null(allot_pool_init(NULL, PAGE, 8, 8));
    assert_null(allot_pool_init(wrapping_memory(PAGE), PAGE, 8, 8));
    assert_null(allot_pool_init(memory, ALLOT_POOL_MAX_BYTES + 1, 8, 8));
    assert_null(allot_pool_init(memory, PAGE, 0, 8));
    assert_null(allot_pool_init(memory, PAGE, SIZE_MAX, 8));
    assert_null(allot_pool_init(memory, PAGE, 8, 0));
    assert_null(allot_pool_init(memory, PAGE, 8, 12));
    assert_null(allot_pool_init(memory, PAGE, 8, SIZE_MAX / 2 + 1));
}

static void the_largest_pool_starts_work_by_touching_one_page(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(ALLOT_POOL_MAX_BYTES);
    assert_int_equal(mprotect(memory + PAGE, ALLOT_POOL_MAX_BYTES - PAGE, PROT_NONE), 0);
    allot_pool *const pool = allot_pool_init(memory, ALLOT_POOL_MAX_BYTES, 1, 1);
    const size_t count = allot_pool_capacity(pool);
    assert_true(ALLOT_POOL_BYTES(1, 1, count) <= ALLOT_POOL_MAX_BYTES);
    assert_true(ALLOT_POOL_BYTES(1, 1, count + 1) > ALLOT_POOL_MAX_BYTES);
    uint8_t *const block = allot_pool_alloc(pool);
    allot_pool_free(pool, block);
    assert_ptr_equal(allot_pool_alloc(pool), block);
    allot_pool_free(pool, block + count - 1);
    assert_one_fault(ALLOT_FAULT_DOUBLE_FREE, block + count - 1);
}

static allot_fault fault_at(const fixture *f, const uint8_t *pointer)
{
    const size_t offset = (uintptr_t)pointer - (uintptr_t)f->first;
    if (offset >= f->count * f->stride) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    return offset % f->stride == 0 ? ALLOT_FAULT_DOUBLE_FREE : ALLOT_FAULT_MISALIGNED_POINTER;
}

static void every_pointer_but_a_live_block_is_named_and_changes_nothing(void **state)
{
    (void)state;
    for (size_t stride = 1; stride <= 48; stride++) {
        const fixture f = fresh_pool(stride, 1, 70);
        for (size_t i = 0; i < 40; i++) {
            allot_pool_alloc(f.pool);
        }
        for (size_t i = 10; i < 40; i++) {
            allot_pool_free(f.pool, f.first + i * stride);
        }
        const snapshot before = take_snapshot(f.pool, f.bytes);
        for (uint8_t *at = (uint8_t *)f.pool; at <= (uint8_t *)f.pool + f.bytes; at++) {
            const allot_fault fault = fault_at(&f, at);
            assert_int_equal(allot_pool_owns(f.pool, at), fault != ALLOT_FAULT_FOREIGN_POINTER);
            if (fault == ALLOT_FAULT_DOUBLE_FREE && at < f.first + 10 * stride) {
                assert_int_equal(allot_pool_usable_size(f.pool, at), stride);
                continue;
            }
            allot_pool_free(f.pool, at);
            assert_one_fault(fault, at);
            assert_int_equal(allot_pool_usable_size(f.pool, at), 0);
            assert_one_fault(fault, at);
        }
        allot_pool_free(f.pool, NULL);
        assert_unchanged(&before);
    }
}

static void a_pointer_any_power_of_two_away_is_foreign(void **state)
{
    (void)state;
    const fixture f = fresh_pool(24, 8, 10);
    const uintptr_t block = (uintptr_t)allot_pool_alloc(f.pool);
    for (uintptr_t distance = 256; distance != 0; distance *= 2) {
        void *const far = (void *)(block + distance); // NOLINT(performance-no-int-to-ptr): made up
        allot_pool_free(f.pool, far);
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, far);
    }
}

static void random_calls_match_the_model_whatever_is_written_to_the_blocks(void **state)
{
    (void)state;
    for (uint32_t seed = 1, round = 0; round < 40; round++) {
        const fixture f = fresh_pool(1 + random_size(&seed, 7), (size_t)1 << round % 7,
                                     1 + random_below(&seed, MOST_BLOCKS));
        bool is_live[MOST_BLOCKS] = {false};
        size_t live = 0;
        size_t most_live = 0;
        for (uint32_t step = 0; step < 4000; step++) {
            size_t i = random_below(&seed, (uint32_t)f.count);
            fill_pattern(f.first + i * f.stride, f.stride, step);
            if (random_below(&seed, 8) < step / 500) {
                uint8_t *const block = allot_pool_alloc(f.pool);
                assert_int_equal(block == NULL, live == f.count);
                if (block != NULL) {
                    i = (size_t)(block - f.first) / f.stride;
                    assert_true(i < f.count && block == f.first + i * f.stride && !is_live[i]);
                    is_live[i] = true;
                    most_live = ++live > most_live ? live : most_live;
                }
                continue;
            }
            allot_pool_free(f.pool, f.first + i * f.stride);
            assert_int_equal(take_reports().faults, is_live[i] ? 0 : 1);
            live -= is_live[i] ? 1 : 0;
            is_live[i] = false;
            assert_true(allot_pool_check(f.pool));
        }
        assert_int_equal(assert_sound(f.pool).used_bytes, live * f.stride);
        assert_int_equal(allot_pool_stats(f.pool).lowest_free_bytes,
                         (f.count - most_live) * f.stride);
    }
}

static void the_low_water_mark_can_be_reset(void **state)
{
    (void)state;
    const fixture f = fresh_pool(8, 8, 10);
    allot_pool_free(f.pool, allot_pool_alloc(f.pool));
    allot_pool_reset_low_water(f.pool);
    assert_int_equal(allot_pool_stats(f.pool).lowest_free_bytes, 80);
    allot_pool_alloc(f.pool);
    assert_int_equal(allot_pool_stats(f.pool).lowest_free_bytes, 72);
}

static void the_check_finds_any_flipped_bit_of_the_record_of_free_blocks(void **state)
{
    (void)state;
    const fixture f = fresh_pool(8, 8, 90);
    for (size_t i = 0; i < 90; i++) {
        allot_pool_alloc(f.pool);
    }
    for (size_t i = 0; i < 90; i += 3) {
        allot_pool_free(f.pool, f.first + i * 8);
    }
    for (uint8_t *at = (uint8_t *)f.pool + ALLOT_POOL_STATE_BYTES; at < f.first; at++) {
        for (unsigned bit = 1; bit < 256; bit *= 2) {
            *at ^= (uint8_t)bit;
            assert_false(allot_pool_check(f.pool));
            *at ^= (uint8_t)bit;
        }
    }
    assert_sound(f.pool);
}

static void the_interface_serves_only_what_fits_a_block(void **state)
{
    (void)state;
    const allot_allocator pool = allot_pool_as_allocator(fresh_pool(128, ALLOT_ALIGNMENT, 4).pool);
    void *const block = allot_alloc(pool, 0);
    assert_ptr_equal(allot_realloc(pool, block, 0, 128), block);
    assert_null(allot_realloc(pool, block, 128, 129));
    assert_null(allot_aligned_alloc(pool, (size_t)2 * ALLOT_ALIGNMENT, 1));
    assert_int_equal(take_reports().shortages, 2);
    assert_huge_sizes_fail(pool);
}

static void a_pool_can_be_the_parent_of_an_arena(void **state)
{
    (void)state;
    const fixture f = fresh_pool(512, ALLOT_ALIGNMENT, 4);
    allot_arena *const arena = allot_arena_create(allot_pool_as_allocator(f.pool), 512);
    while (allot_arena_alloc(arena, 100) != NULL) {
    }
    assert_int_equal(allot_pool_stats(f.pool).free_bytes, 0);
    allot_arena_release(arena);
    assert_int_equal(assert_sound(f.pool).used_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest pool[] = {
        PROMISE(blocks_lie_side_by_side_until_the_pool_is_empty),
        PROMISE(the_computed_size_is_enough_and_less_is_not),
        PROMISE(small_memory_at_any_address_works_in_full_or_is_refused),
        PROMISE(bad_arguments_are_refused),
        PROMISE(the_largest_pool_starts_work_by_touching_one_page),
        PROMISE(every_pointer_but_a_live_block_is_named_and_changes_nothing),
        PROMISE(a_pointer_any_power_of_two_away_is_foreign),
        PROMISE(random_calls_match_the_model_whatever_is_written_to_the_blocks),
        PROMISE(the_low_water_mark_can_be_reset),
        PROMISE(the_check_finds_any_flipped_bit_of_the_record_of_free_blocks),
        PROMISE(the_interface_serves_only_what_fits_a_block),
        PROMISE(a_pool_can_be_the_parent_of_an_arena),
    };
    return cmocka_run_group_tests(pool, NULL, NULL);
}
