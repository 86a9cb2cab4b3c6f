#include "bound/test_bound.h"

// This file has 8-byte alignment and no guards, so 368 bytes are fixed.
_Static_assert(ALLOT_HEAP_BOUND(20000, 100, 1, 1024) == 368 + 21096 + 256 + 99 * 1272,
               "the example");
_Static_assert(ALLOT_HEAP_BOUND(ALLOT_UNLIMITED, 10, 100, 100) == 368 + 10 * 104, "one size");
_Static_assert(ALLOT_HEAP_BOUND(ALLOT_UNLIMITED, 10, 0, 4) == 368 + 88 + 9 * 8, "lone holes");
_Static_assert(ALLOT_HEAP_BOUND(1000, ALLOT_UNLIMITED, 100, 200) ==
                   ALLOT_HEAP_BOUND(1000, 10, 100, 200),
               "the peak limits the count");
_Static_assert(ALLOT_HEAP_ALIGNED_BOUND(ALLOT_UNLIMITED, 2, 12, 12, 64) == 368 + 32 + 56 + 64,
               "room to align");
_Static_assert(ALLOT_HEAP_BOUND(ALLOT_UNLIMITED, UINT32_MAX, 0, (1 << 30) - 1) == ALLOT_NO_BOUND,
               "the greatest does not wrap");
_Static_assert((uint32_t)ALLOT_HEAP_BOUND(1 << 20, 65537, 0, 65000) == UINT32_MAX,
               "nor does a target's size_t make a small heap of one over 4 GiB");

static const engine_build *build_for(engine_target target)
{
    return allocator_build(&(allocator_setup){.kind = &heap_kind, .target = target});
}

static void limits_that_make_no_sense_have_no_bound(void **state)
{
    (void)state;
    static const heap_limits senseless[] = {
        {100, 0, 1, 10, 0},
        {100, 10, 11, 10, 0},
        {5, 10, 10, 10, 0},
        {100, ALLOT_UNLIMITED, 0, 10, 0},
        {ALLOT_UNLIMITED, UINT64_C(1) << 32, 1, 10, 0},
        {ALLOT_UNLIMITED, 1, 1, UINT64_MAX - 3, 0},
        {ALLOT_UNLIMITED, 1, 1, 1U << 30, 0},
        {100, 10, 1, 10, UINT64_C(1) << 63},
    };
    for (size_t i = 0; i < COUNT_OF(senseless); i++) {
        assert_true(build_for(targets[0])->heap_bound(senseless[i]) == ALLOT_NO_BOUND);
    }
}

static void a_bound_never_falls_as_a_limit_rises(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        uint64_t before = 0;
        for (uint64_t most = 1; most < 1U << 30; most += 1 + most / 64) {
            const uint64_t bound =
                build_for(targets[i])->heap_bound((heap_limits){most * most, most, 0, most, most});
            assert_in_range(bound, greater_of(before, most * most), ALLOT_NO_BOUND);
            before = bound;
        }
    }
}

static void the_fixed_part_is_enough_at_any_address(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        for (uint64_t bytes = 0; bytes < 1500; bytes += 149) {
            const heap_limits one = {bytes, 1, bytes, bytes, 0};
            const uint64_t bound = build_for(targets[i])->heap_bound(one);
            for (uint64_t address = 0; address < 64; address++) {
                const rules given = {
                    {&heap_kind, targets[i], address, NULL, 0, 0}, {.totals = one}, 0};
                assert_false(game_is_won(&given, play_robson, bound));
            }
        }
    }
}

static void no_adversary_makes_a_request_fail_at_the_bound(void **state)
{
    (void)state;
    static const heap_limits each[] = {
        {400, 60, 0, 4, 0},        {1500, 50, 1, 60, 0},       {3000, 40, 1, 252, 0},
        {3000, 40, 1, 253, 0},     {6000, 40, 20, 600, 0},     {12000, 30, 1, 2044, 0},
        {12000, 30, 1, 2045, 0},   {90000, 20, 3000, 9000, 0}, {60000, 20, 2100, 2100, 0},
        {4000, 40, 1, 200, 128},   {640, 20, 32, 32, 1024},    {5000, 2, 1, 3000, 0},
        {20000, 200, 100, 400, 0},
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        for (size_t j = 0; j < COUNT_OF(each); j++) {
            const rules given = {
                {&heap_kind, targets[i], 7 * j, NULL, 0, 0}, {.totals = each[j]}, 0};
            const uint64_t bound = build_for(targets[i])->heap_bound(each[j]);
            assert_unbeaten(&given, bound);
            assert_unbeaten(&given, bound + each[j].largest / 2);
        }
    }
}

static void an_adversary_wins_a_few_percent_below_the_bound(void **state)
{
    (void)state;
    // One for each kind of class, so a hole that the proof overrates or underrates shows.
    static const uint64_t largest[] = {100, 300, 700, 1100, 2044, 2045, 5000, 70000};
    for (size_t i = 0; i < COUNT_OF(targets); i += 2) {
        for (size_t j = 0; j < COUNT_OF(largest); j++) {
            const heap_limits totals = {5 * largest[j] + 3000, 300, 1, largest[j], 0};
            const rules given = {{.kind = &heap_kind, .target = targets[i]}, {.totals = totals}, 0};
            const uint64_t bound = build_for(targets[i])->heap_bound(totals);
            assert_false(game_is_won(&given, play_comb_with_realloc, bound));
            if (i == 0) {
                const uint64_t near = bound * 92 / 100;
                assert_true(game_largest_won(&given, play_comb_with_realloc, bound) > near);
                assert_true(largest[j] < 256 || game_largest_won(&given, play_comb, bound) > near);
            }
        }
    }
}

static void a_request_is_raised_to_the_least_step_that_holds_it(void **state)
{
    (void)state;
    static const size_t raised[][2] = {
        {0, 12},
        {12, 12},
        {13, 252},
        {252, 252},
        {253, 4092},
        {4092, 4092},
        {4093, SIZE_MAX},
        {SIZE_MAX, SIZE_MAX},
        {SIZE_MAX - 2, SIZE_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(raised); i++) {
        assert_int_equal(allot_heap_step_up(16 | 256 | 4096, raised[i][0]), raised[i][1]);
    }
}

static void no_adversary_makes_a_request_fail_in_steps(void **state)
{
    (void)state;
    static const heap_limits each[] = {
        {1500, 300, 0, 252, 0}, {5000, 300, 1, 2048, 0}, {40000, 200, 30, 9000, 0}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        for (size_t j = 0; j < COUNT_OF(each); j++) {
            const bounds found = bounds_typed(&(typed_limits){.totals = each[j]}, targets[i]);
            assert_int_equal(found.steps == 0, targets[i].checks == 2);
            const rules given = {
                {&heap_kind, targets[i], 7 * j, NULL, 0, 0}, {.totals = each[j]}, found.steps};
            if (found.steps != 0) {
                assert_unbeaten(&given, found.stepped_bytes);
                assert_true(game_is_won(&given, play_robson, found.stepped_bytes / 4));
            }
        }
    }
}

static void the_other_allocators_formulas_are_as_published(void **state)
{
    (void)state;
    assert_int_equal(bound_of_o1heap((heap_limits){1000, 9, 1, 256, 0}), 2 * 1000 * (1 + 8));
    assert_int_equal(bound_of_o1heap((heap_limits){1000, 9, 1, 257, 0}), 2 * 1000 * (1 + 9));
    // 1,000 units of 16 bytes, and a largest request of 64 units.
    assert_int_equal(bound_of_sqlite((heap_limits){16000, 9, 16, 1024, 0}),
                     16 * (1000 * (1 + 6 / 2) - 64 + 1));
}

int run_heap_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_that_make_no_sense_have_no_bound),
        cmocka_unit_test(a_bound_never_falls_as_a_limit_rises),
        cmocka_unit_test(the_fixed_part_is_enough_at_any_address),
        cmocka_unit_test(no_adversary_makes_a_request_fail_at_the_bound),
        cmocka_unit_test(an_adversary_wins_a_few_percent_below_the_bound),
        cmocka_unit_test(a_request_is_raised_to_the_least_step_that_holds_it),
        cmocka_unit_test(no_adversary_makes_a_request_fail_in_steps),
        cmocka_unit_test(the_other_allocators_formulas_are_as_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
