// The bounds of images/cases.S, to the cycle.
#include "suites.h"

#include "support/support.h"
#include "wcet/bound.h"

#include <stdio.h>
#include <string.h>

typedef struct bounded_case {
    const char *function;
    uint64_t cycles;
    uint64_t stack_bytes;
    uint64_t masked_cycles;
    bool is_left_unrun; ///< The emulator cannot run it, or would meet what the bound leaves out.
} bounded_case;

static void assert_emulator_reaches(const bounded_case *expected, const function_bounds *bounds)
{
    static const uint32_t arguments[] = {0, 1, 2, 3, 21, 255};
    image *program = image_load("cases");
    core *target = core_open(program, 0, CORE_WATCHED);
    observed worst = {0};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        observe(&worst,
                core_call_named(target, expected->function, (core_arguments){{arguments[i], 1}}));
    }
    core_close(target);
    image_free(program);
    assert_true(is_within_bounds(worst, bounds));
    assert_int_equal(worst.stack_bytes, bounds->stack_bytes);
    assert_int_equal(worst.masked.cycles, bounds->masked.cycles);
    // Only a caller that has masked takes the longest path of this one.
    if (strcmp(expected->function, "unmasks_if_it_masked") != 0) {
        assert_int_equal(worst.time.cycles, bounds->time.cycles);
        assert_int_equal(worst.time.instructions, bounds->time.instructions);
    }
}

static void assert_bounded(const bounded_case *cases, size_t count)
{
    for (const bounded_case *each = cases; each < cases + count; each++) {
        const function_bounds bounds = bound_in_image("cases", each->function);
        free(bounds.remarks);
        if (bounds.unbounded != 0 || bounds.time.cycles != each->cycles ||
            bounds.stack_bytes != each->stack_bytes ||
            bounds.masked.cycles != each->masked_cycles) {
            fail_msg("%s: unbounded %u, %u cycles, %u bytes, %u masked", each->function,
                     bounds.unbounded, (unsigned)bounds.time.cycles, (unsigned)bounds.stack_bytes,
                     (unsigned)bounds.masked.cycles);
        }
        if (!each->is_left_unrun) {
            assert_emulator_reaches(each, &bounds);
        }
    }
}

#define ASSERT_BOUNDED(...)                                                                        \
    assert_bounded((const bounded_case[]){__VA_ARGS__},                                            \
                   COUNT_OF(((const bounded_case[]){__VA_ARGS__})))

/// `function` has one obstacle, at the label `culprit`_here. Returns its bounds.
static function_bounds assert_obstacle(const char *function, const char *culprit, remark_kind kind,
                                       uint32_t figures)
{
    char label[64];
    snprintf(label, sizeof label, "%s_here", culprit);
    image *program = image_load("cases");
    const uint32_t address = image_function(program, label);
    image_free(program);

    function_bounds bounds = bound_in_image("cases", function);
    assert_int_equal(bounds.unbounded, figures);
    assert_int_equal(bounds.remarks[0].kind, kind);
    assert_int_equal(bounds.remarks[0].address, address);
    assert_true(bounds.remark_count == 1 || bounds.remarks[1].unbounded == 0);
    free(bounds.remarks);
    bounds.remarks = NULL;
    return bounds;
}

#define ASSERT_OBSTACLE(function, kind, figures) assert_obstacle(function, function, kind, figures)

static void the_longest_path_that_can_be_taken_is_the_bound(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"two_ways", 8, 0, 0, false}, {"exclusive_branches", 16, 0, 0, false},
                   {"jumps_back_without_looping", 28, 8, 0, false},
                   {"saves_floats", 27, 16, 0, true});
}

static void conditional_instructions_may_run_or_not(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"returns_in_an_it_block", 15, 8, 0, false},
                   {"keeps_flags_in_an_it_block", 14, 0, 0, false},
                   {"arm_conditional", 19, 8, 0, false});
}

static void a_table_is_followed_as_far_as_its_index_can_go(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"byte_table", 16, 0, 0, false}, {"halfword_table", 17, 0, 0, false},
                   {"word_table", 16, 0, 0, false}, {"arm_table", 13, 0, 0, false},
                   {"arm_branch_table", 15, 0, 0, false});
    ASSERT_OBSTACLE("unchecked_table", REMARK_INDIRECT_JUMP, ALL_FIGURES);
    ASSERT_OBSTACLE("table_in_ram", REMARK_INDIRECT_JUMP, ALL_FIGURES);
}

static void calls_of_every_form_are_followed(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"tail_calls", 8, 0, 0, false}, {"shrink_wrapped", 31, 32, 0, false},
                   {"jumps_far", 11, 8, 0, false}, {"calls_a_local_subroutine", 14, 8, 0, false},
                   {"calls_through_a_veneer", 22, 8, 0, false},
                   {"calls_arm_code", 30, 16, 0, false}, {"calls_a_known_pointer", 9, 0, 0, false},
                   {"arm_interrupt_handler", 17, 24, 0, true});
}

static void an_unknown_destination_is_never_guessed(void **state)
{
    (void)state;
    ASSERT_OBSTACLE("calls_a_pointer", REMARK_INDIRECT_CALL, ALL_FIGURES);
    ASSERT_OBSTACLE("jumps_to_a_pointer", REMARK_INDIRECT_JUMP, ALL_FIGURES);
    ASSERT_OBSTACLE("changes_its_return", REMARK_INDIRECT_JUMP, ALL_FIGURES);
    ASSERT_OBSTACLE("recurses", REMARK_RECURSION, ALL_FIGURES);
    ASSERT_OBSTACLE("calls_the_kernel", REMARK_SUPERVISOR_CALL, ALL_FIGURES);
    ASSERT_OBSTACLE("runs_into_data", REMARK_NOT_CODE, ALL_FIGURES);
    ASSERT_OBSTACLE("has_an_unknown_instruction", REMARK_UNKNOWN_INSTRUCTION, ALL_FIGURES);
    ASSERT_OBSTACLE("waits", REMARK_WAIT, FIGURE_TIME);
}

static void faults_traps_and_hooks_are_left_out(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"faults", 6, 0, 0, true}, {"runs_out", 14, 8, 0, true},
                   {"calls_no_return", 6, 8, 0, true});
    ASSERT_OBSTACLE("stops", REMARK_NO_RETURN, FIGURE_TIME);
}

static void a_loop_is_counted_if_its_count_can_be_proved(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"counts_to_100", 405, 0, 0, false}, {"counts_a_byte", 1026, 0, 0, false},
                   {"walks_a_pointer", 52, 0, 0, false},
                   {"overruns_its_array_in_theory", 90, 16, 0, true});
}

static void any_other_loop_is_reported_and_leaves_the_stack_bounded(void **state)
{
    (void)state;
    ASSERT_OBSTACLE("counts_down", REMARK_LOOP, FIGURE_TIME);
    ASSERT_OBSTACLE("steps_over_its_end", REMARK_LOOP, FIGURE_TIME);
    ASSERT_OBSTACLE("shares_its_counter", REMARK_LOOP, FIGURE_TIME);
    ASSERT_OBSTACLE("overwrites_a_byte_of_its_counter", REMARK_LOOP, FIGURE_TIME);
    assert_int_equal(
        assert_obstacle("calls_a_loop", "counts_down", REMARK_LOOP, FIGURE_TIME).stack_bytes, 8);
}

static void an_unknown_stack_leaves_the_time_bounded(void **state)
{
    (void)state;
    assert_int_equal(
        ASSERT_OBSTACLE("allocates_on_the_stack", REMARK_UNKNOWN_STACK, FIGURE_STACK).time.cycles,
        18);
    ASSERT_OBSTACLE("changes_mode", REMARK_UNKNOWN_STACK, FIGURE_STACK);
}

static void a_realigned_stack_counts_with_the_most_padding(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"calls_on_an_odd_stack", 29, 16, 0, false},
                   {"realigns_its_locals", 17, 16 + 32 + 28, 0, true});
}

static void nothing_is_known_of_what_a_debugger_answers(void **state)
{
    (void)state;
    assert_int_equal(ASSERT_OBSTACLE("asks_the_debugger", REMARK_WAIT, FIGURE_TIME).stack_bytes,
                     16);
}

static void a_mask_is_followed_through_saves_and_calls(void **state)
{
    (void)state;
    ASSERT_BOUNDED({"masks_across_calls", 29, 16, 12, false},
                   {"masks_twice_over", 16, 0, 11, false}, {"unmasks_if_it_masked", 9, 0, 3, false},
                   {"arm_masks_by_bits", 9, 0, 3, false});
    ASSERT_OBSTACLE("lock", REMARK_RETURNS_MASKED, FIGURE_MASKED);
    ASSERT_OBSTACLE("shares_its_saved_mask", REMARK_RETURNS_MASKED, FIGURE_MASKED);
}

static void only_a_loop_under_the_mask_unbounds_the_masked_time(void **state)
{
    (void)state;
    assert_int_equal(ASSERT_OBSTACLE("masks_in_each_turn", REMARK_LOOP, FIGURE_TIME).masked.cycles,
                     3);
    assert_obstacle("loops_while_masked", "counts_down", REMARK_LOOP, FIGURE_TIME | FIGURE_MASKED);
}

int run_case_tests(void)
{
    const struct CMUnitTest cases[] = {
        cmocka_unit_test(the_longest_path_that_can_be_taken_is_the_bound),
        cmocka_unit_test(conditional_instructions_may_run_or_not),
        cmocka_unit_test(a_table_is_followed_as_far_as_its_index_can_go),
        cmocka_unit_test(calls_of_every_form_are_followed),
        cmocka_unit_test(an_unknown_destination_is_never_guessed),
        cmocka_unit_test(faults_traps_and_hooks_are_left_out),
        cmocka_unit_test(a_loop_is_counted_if_its_count_can_be_proved),
        cmocka_unit_test(any_other_loop_is_reported_and_leaves_the_stack_bounded),
        cmocka_unit_test(an_unknown_stack_leaves_the_time_bounded),
        cmocka_unit_test(a_realigned_stack_counts_with_the_most_padding),
        cmocka_unit_test(nothing_is_known_of_what_a_debugger_answers),
        cmocka_unit_test(a_mask_is_followed_through_saves_and_calls),
        cmocka_unit_test(only_a_loop_under_the_mask_unbounds_the_masked_time),
    };
    return cmocka_run_group_tests(cases, NULL, NULL);
}
