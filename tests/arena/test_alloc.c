#include "arena/fixture.h"

#include <string.h>

static void blocks_follow_each_other_with_no_header(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    uint8_t *const first = allot_arena_alloc(arena, 1);
    assert_int_equal((uintptr_t)first % ALLOT_ALIGNMENT, 0);
    assert_ptr_equal(allot_arena_alloc(arena, 3), first + ALLOT_ALIGNMENT);
    assert_ptr_equal(allot_arena_aligned_alloc(arena, 1, 2), first + ALLOT_ALIGNMENT + 3);
    assert_int_equal(assert_sound(arena).used_bytes, ALLOT_ALIGNMENT + 5);
}

static void zero_bytes_give_a_block_of_their_own(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    uint8_t *const first = allot_arena_alloc(arena, 0);
    assert_non_null(first);
    assert_ptr_equal(allot_arena_aligned_alloc(arena, 1, 0), first + 1);
    assert_ptr_equal(allot_arena_alloc(arena, 0), first + ALLOT_ALIGNMENT);
}

static void any_power_of_two_is_an_alignment_and_nothing_else_is(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    for (size_t alignment = 1; alignment <= 1024; alignment *= 2) {
        void *const block = allot_arena_aligned_alloc(arena, alignment, 1);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % alignment, 0);
    }
    assert_null(allot_arena_aligned_alloc(arena, 0, 1));
    assert_null(allot_arena_aligned_alloc(arena, 24, 1));
    assert_null(allot_arena_aligned_realloc(arena, allot_arena_alloc(arena, 1), 1, 24, 1));
    assert_int_equal(take_reports().shortages, 0);
}

static void the_free_bytes_can_be_had_and_one_more_cannot(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    const size_t free_bytes = allot_arena_stats(arena).free_bytes;
    assert_null(allot_arena_alloc(arena, free_bytes + 1));
    assert_int_equal(allot_arena_stats(arena).last_failure.free_bytes, free_bytes);
    memset(allot_arena_alloc(arena, free_bytes), 0xFF, free_bytes);
    assert_null(allot_arena_aligned_alloc(arena, 1, 0));
    assert_int_equal(take_reports().shortages, 2);
    assert_int_equal(assert_sound(arena).free_bytes, 0);
}

static void sizes_that_could_wrap_fail(void **state)
{
    (void)state;
    assert_huge_sizes_fail(allot_arena_as_allocator(fresh_arena()));
    assert_null(allot_arena_calloc(fresh_arena(), SIZE_MAX / 2 + 2, 2));
}

static void calloc_zeroes(void **state)
{
    (void)state;
    static const uint8_t zeros[35];
    assert_memory_equal(allot_arena_calloc(fresh_arena(), 5, 7), zeros, sizeof zeros);
}

static void small_memory_at_any_address_works_in_full_or_is_refused(void **state)
{
    (void)state;
    for (size_t bytes = 0; bytes < 400; bytes++) {
        const size_t gap = bytes % 7;
        uint8_t *const memory = fenced_memory(bytes + gap);
        allot_arena *const arena = allot_arena_init(memory, bytes);
        if (arena == NULL) {
            assert_true(bytes < ALLOT_ARENA_BYTES(1, 0) + ALLOT_ALIGNMENT);
            continue;
        }
        const size_t free_bytes = assert_sound(arena).free_bytes;
        uint8_t *const block = allot_arena_alloc(arena, free_bytes);
        assert_true(block > memory && block + free_bytes <= memory + bytes);
        allot_arena_rewind(arena, allot_arena_mark(arena));
        assert_int_equal(assert_sound(arena).total_bytes, bytes);
    }
}

static void the_largest_memory_works_and_more_or_none_is_refused(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(ALLOT_ARENA_MAX_BYTES);
    assert_null(allot_arena_init(NULL, ARENA_BYTES));
    assert_null(allot_arena_init(wrapping_memory(ARENA_BYTES), ARENA_BYTES));
    assert_null(allot_arena_init(memory, ALLOT_ARENA_MAX_BYTES + 1));
    allot_arena *const arena = allot_arena_init(memory, ALLOT_ARENA_MAX_BYTES);
    assert_non_null(allot_arena_alloc(arena, ALLOT_ARENA_MAX_BYTES - ALLOT_ARENA_BYTES(0, 0)));
}

static bool holds_marks_and_then_bytes(allot_arena *arena, size_t marks, size_t bytes)
{
    for (size_t i = 0; i < marks; i++) {
        allot_arena_mark(arena);
        allot_arena_aligned_alloc(arena, 1, 1);
    }
    return allot_arena_aligned_alloc(arena, 1, bytes - marks) != NULL;
}

ALLOT_ARENA_DEFINE(scratch, 1000, 3);

static void the_computed_size_is_enough_and_less_is_not(void **state)
{
    (void)state;
    assert_true(holds_marks_and_then_bytes(scratch_init(), 3, 1000));
    uint8_t *const memory = fenced_memory(ARENA_BYTES);
    for (size_t bytes = 100; bytes < 200; bytes++) {
        const size_t marks = bytes % 11;
        const size_t exact = (size_t)ALLOT_ARENA_BYTES(bytes, marks);
        assert_true(holds_marks_and_then_bytes(allot_arena_init(memory, exact), marks, bytes));
        assert_false(holds_marks_and_then_bytes(allot_arena_init(memory, exact - 1), marks, bytes));
    }
}

static void the_last_block_grows_and_shrinks_in_place(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    void *const block = allot_arena_realloc(arena, NULL, 0, 0);
    assert_ptr_equal(allot_arena_realloc(arena, block, 0, 1000), block);
    assert_ptr_equal(allot_realloc(allot_arena_as_allocator(arena), block, 1000, 2000), block);
    assert_true(allot_arena_resize(arena, block, 2000, 10));
    assert_false(allot_arena_resize(arena, block, 10, ARENA_BYTES));
    const allot_stats stats = assert_sound(arena);
    assert_int_equal(stats.used_bytes, 10);
    assert_int_equal(stats.lowest_free_bytes, stats.free_bytes - 1990);
}

static void another_block_shrinks_in_place_and_is_copied_to_grow(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    uint8_t *const block = allot_arena_alloc(arena, 100);
    fill_pattern(block, 100, 1);
    uint8_t *const last = allot_arena_alloc(arena, 1);
    assert_ptr_equal(allot_arena_realloc(arena, block, 100, 90), block);
    assert_false(allot_arena_resize(arena, block, 90, 200));
    uint8_t *const moved = allot_arena_realloc(arena, block, 90, 200);
    assert_true(moved > last && has_pattern(moved, 90, 1));
}

static void a_misaligned_block_moves_even_to_shrink(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    uint8_t *const block = allot_arena_alloc(arena, 100);
    fill_pattern(block, 100, 1);
    uint8_t *const moved = allot_arena_aligned_realloc(arena, block, 100, 512, 50);
    assert_int_equal((uintptr_t)moved % 512, 0);
    assert_true(has_pattern(moved, 50, 1));
}

static void a_pointer_outside_the_allocated_bytes_is_foreign(void **state)
{
    (void)state;
    needs_checks();
    allot_arena *const arena = fresh_arena();
    const allot_allocator allocator = allot_arena_as_allocator(arena);
    uint8_t *const block = allot_arena_alloc(arena, 64);
    const snapshot before = take_snapshot(arena, ARENA_BYTES);
    uint8_t on_stack = 0;
    uint8_t *const strangers[] = {&on_stack, block - 1, block + 64};
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        allot_free(allocator, strangers[i]);
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, strangers[i]);
        assert_null(allot_realloc(allocator, strangers[i], 65, 80));
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, strangers[i]);
    }
    assert_false(allot_arena_resize(arena, block, 65, 1));
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, block);
    allot_free(allocator, block);
    assert_unchanged(&before);
}

static void a_frozen_arena_refuses_to_allocate_grow_rewind_or_reset(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    const allot_mark mark = allot_arena_mark(arena);
    void *const block = allot_arena_alloc(arena, 10);
    const size_t free_bytes = allot_arena_stats(arena).free_bytes;
    allot_arena_freeze(arena);
    const snapshot before = take_snapshot(arena, ARENA_BYTES);

    assert_null(allot_arena_alloc(arena, 1));
    assert_one_fault(ALLOT_FAULT_FROZEN, NULL);
    assert_null(allot_arena_aligned_alloc(arena, 1, 0));
    assert_one_fault(ALLOT_FAULT_FROZEN, NULL);
    assert_null(allot_arena_realloc(arena, block, 10, 11));
    assert_one_fault(ALLOT_FAULT_FROZEN, block);
    allot_arena_rewind(arena, mark);
    assert_one_fault(ALLOT_FAULT_FROZEN, NULL);
    allot_arena_reset(arena);
    assert_one_fault(ALLOT_FAULT_FROZEN, NULL);
    assert_ptr_equal(allot_arena_realloc(arena, block, 10, 5), block);

    assert_unchanged(&before);
    assert_int_equal(assert_sound(arena).lowest_free_bytes, free_bytes);
}

static void the_low_water_mark_outlasts_a_reset_until_it_is_reset_itself(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    const size_t all = allot_arena_stats(arena).free_bytes;
    allot_arena_alloc(arena, 1000);
    allot_arena_reset(arena);
    assert_int_equal(allot_arena_stats(arena).lowest_free_bytes, all - 1000);
    allot_arena_reset_low_water(arena);
    assert_int_equal(allot_arena_stats(arena).lowest_free_bytes, all);
}

static void the_check_finds_an_overwritten_state(void **state)
{
    (void)state;
    for (size_t offset = 0; offset < 20; offset += 4) {
        allot_arena *const arena = fresh_arena();
        memset((uint8_t *)arena + offset, 0x55, 4);
        assert_true(!allot_arena_check(arena));
    }
}

static void null_is_neither_resized_nor_released(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    assert_false(allot_arena_resize(arena, NULL, 0, 1));
    allot_arena_release(NULL);
    assert_int_equal(assert_sound(arena).used_bytes, 0);
}

static void a_visitor_may_stop_the_walk(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    assert_non_null(allot_arena_alloc(arena, 1));
    int visits = 0;
    assert_true(allot_arena_walk(arena, stop_at_once, &visits));
    assert_int_equal(visits, 1);
}

int run_alloc_tests(void)
{
    const struct CMUnitTest alloc[] = {
        PROMISE(blocks_follow_each_other_with_no_header),
        PROMISE(zero_bytes_give_a_block_of_their_own),
        PROMISE(any_power_of_two_is_an_alignment_and_nothing_else_is),
        PROMISE(the_free_bytes_can_be_had_and_one_more_cannot),
        PROMISE(sizes_that_could_wrap_fail),
        PROMISE(calloc_zeroes),
        PROMISE(small_memory_at_any_address_works_in_full_or_is_refused),
        PROMISE(the_largest_memory_works_and_more_or_none_is_refused),
        PROMISE(the_computed_size_is_enough_and_less_is_not),
        PROMISE(the_last_block_grows_and_shrinks_in_place),
        PROMISE(another_block_shrinks_in_place_and_is_copied_to_grow),
        PROMISE(a_misaligned_block_moves_even_to_shrink),
        PROMISE(a_pointer_outside_the_allocated_bytes_is_foreign),
        PROMISE(a_frozen_arena_refuses_to_allocate_grow_rewind_or_reset),
        PROMISE(the_low_water_mark_outlasts_a_reset_until_it_is_reset_itself),
        PROMISE(the_check_finds_an_overwritten_state),
        PROMISE(null_is_neither_resized_nor_released),
        PROMISE(a_visitor_may_stop_the_walk),
    };
    return cmocka_run_group_tests(alloc, NULL, NULL);
}
