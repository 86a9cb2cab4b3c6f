// What allot_allocator promises, of every allocator.
#include "allocator/makers.h"
#include "support/accounts.h"
#include "support/testing.h"

#include <allot/arena.h>

#include <string.h>

static size_t assert_adds_up(allot_allocator allocator)
{
    return assert_accounts_agree(allocator).used_bytes;
}

static void contents_and_alignment_survive_any_sequence(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        const allot_allocator allocator = makers[kind]();
        const size_t used_when_empty = assert_adds_up(allocator);
        uint8_t *blocks[16] = {0};
        size_t sizes[16] = {0};
        uint32_t seed = 7;
        for (unsigned step = 0; step < (kind == arena_index ? 300 : 3000); step++) {
            const uint32_t i = random_below(&seed, COUNT_OF(blocks));
            if (step % 3 == 0) {
                allot_free(allocator, blocks[i]);
                blocks[i] = NULL;
                sizes[i] = 0;
            }
            const size_t bytes = random_size(&seed, 10);
            const size_t alignment = step % 5 == 0 ? WIDEST : ALLOT_ALIGNMENT;
            blocks[i] = allot_aligned_realloc(allocator, blocks[i], sizes[i], alignment, bytes);
            assert_true(blocks[i] != NULL && (uintptr_t)blocks[i] % alignment == 0);
            assert_true(has_pattern(blocks[i], sizes[i] < bytes ? sizes[i] : bytes, i));
            assert_true(kind == arena_index || allot_usable_size(allocator, blocks[i]) >= bytes);
            sizes[i] = bytes;
            fill_pattern(blocks[i], bytes, i);
        }
        assert_adds_up(allocator);
        for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
            assert_true(has_pattern(blocks[i], sizes[i], i));
            allot_free(allocator, blocks[i]);
        }
        assert_true(kind == arena_index || assert_adds_up(allocator) == used_when_empty);
    }
}

static void calloc_zeroes_and_zero_bytes_give_distinct_blocks(void **state)
{
    (void)state;
    static const uint8_t zeros[300];
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        const allot_allocator allocator = makers[kind]();
        assert_memory_equal(allot_calloc(allocator, 30, 10), zeros, sizeof zeros);
        const void *const empty = allot_alloc(allocator, 0);
        const void *const other = allot_alloc(allocator, 0);
        assert_true(empty != NULL && other != NULL && empty != other);
        assert_int_equal(allot_usable_size(allocator, NULL), 0);
    }
}

static void a_request_that_cannot_be_served_is_reported_once_and_harms_nothing(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        const allot_allocator allocator = makers[kind]();
        assert_huge_sizes_fail(allocator);
        take_reports();
        uint8_t *const block = allot_alloc(allocator, 40);
        fill_pattern(block, 40, 1);
        const size_t used = assert_adds_up(allocator);
        const uint32_t failures = allot_stats_of(allocator).failures;
        assert_null(allot_realloc(allocator, block, 40, (size_t)2 * MEMORY_BYTES));
        assert_null(allot_aligned_alloc(allocator, 24, 8));
        assert_null(allot_aligned_realloc(allocator, block, 40, 0, 8));

        const reports told = take_reports();
        assert_int_equal(told.faults, 0);
        assert_int_equal(told.shortages, 1);
        assert_int_equal(allot_stats_of(allocator).failures, failures + 1);
        assert_int_equal(allot_stats_of(allocator).last_failure.bytes, 2 * MEMORY_BYTES);
        assert_int_equal(assert_adds_up(allocator), used);
        assert_true(has_pattern(block, 40, 1));
    }
}

static void shrinking_works_when_all_is_used(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        const allot_allocator allocator = makers[kind]();
        uint8_t *const block = allot_alloc(allocator, 200);
        fill_pattern(block, 200, 2);
        for (size_t bytes = LARGEST; bytes != 0; bytes /= 2) {
            while (allot_alloc(allocator, bytes) != NULL) {
            }
        }
        assert_adds_up(allocator);
        const uint8_t *const shrunk = allot_realloc(allocator, block, 200, 10);
        assert_true(shrunk != NULL && has_pattern(shrunk, 10, 2));
    }
}

static void misuse_is_reported(void **state)
{
    (void)state;
    needs_checks();
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        const allot_allocator allocator = makers[kind]();
        max_align_t on_stack;
        allot_free(allocator, &on_stack);
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &on_stack);
        assert_null(allot_realloc(allocator, &on_stack, 8, 100));
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &on_stack);
        if (kind != arena_index) {
            void *const block = allot_alloc(allocator, 40);
            allot_free(allocator, block);
            allot_free(allocator, block);
            assert_one_fault(ALLOT_FAULT_DOUBLE_FREE, block);
            assert_ptr_not_equal(allot_alloc(allocator, 40), allot_alloc(allocator, 40));
        }
    }
}

static void any_allocator_can_be_a_parent(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        const allot_allocator parent = makers[kind]();
        const size_t used_when_empty = assert_adds_up(parent);
        allot_arena *const child = allot_arena_create(parent, LARGEST);
        for (int i = 0; i < 100; i++) {
            memset(allot_arena_alloc(child, 100), 0xFF, 100);
        }
        assert_true(assert_adds_up(parent) >= used_when_empty + (size_t)100 * 100);
        allot_arena_release(child);
        assert_true(kind == arena_index || assert_adds_up(parent) == used_when_empty);
    }
}

int main(void)
{
    const struct CMUnitTest any_allocator[] = {
        PROMISE(contents_and_alignment_survive_any_sequence),
        PROMISE(calloc_zeroes_and_zero_bytes_give_distinct_blocks),
        PROMISE(a_request_that_cannot_be_served_is_reported_once_and_harms_nothing),
        PROMISE(shrinking_works_when_all_is_used),
        PROMISE(misuse_is_reported),
        PROMISE(any_allocator_can_be_a_parent),
    };
    return cmocka_run_group_tests(any_allocator, NULL, NULL) + run_step_tests();
}
