// Bounds on compilers' output, against the emulator.
#include "suites.h"

#include "support/support.h"
#include "wcet/longest_paths.h"

/// Also that the emulator came near, without which the rest would prove little.
static void assert_bounds_hold(const char *image_name, const char *function, observed worst,
                               double most_over)
{
    const function_bounds bounds = bound_in_image(image_name, function);
    const remark first = bounds.remark_count == 0 ? (remark){0} : bounds.remarks[0];
    free(bounds.remarks);
    if (bounds.unbounded != 0) {
        fail_msg("%s: %s has obstacle %d at %#x", image_name, function, first.kind, first.address);
    }
    if (!is_within_bounds(worst, &bounds) ||
        (double)bounds.time.cycles > most_over * (double)worst.time.cycles ||
        (bounds.masked.cycles == 0) != (worst.masked.cycles == 0)) {
        fail_msg("%s: %s took %u cycles, %u bytes and %u masked, beside bounds of %u, %u and %u",
                 image_name, function, (unsigned)worst.time.cycles, (unsigned)worst.stack_bytes,
                 (unsigned)worst.masked.cycles, (unsigned)bounds.time.cycles,
                 (unsigned)bounds.stack_bytes, (unsigned)bounds.masked.cycles);
    }
}

static void the_heap_never_exceeds_its_bounds(void **state)
{
    (void)state;
    static const char *const images[] = {HEAP_IMAGES};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        observed worst[HEAP_FUNCTIONS] = {0};
        seek_longest_paths(images[i], 40, worst);
        for (size_t j = 0; j < HEAP_FUNCTIONS; j++) {
            assert_int_not_equal(worst[j].masked.cycles, 0);
            assert_bounds_hold(images[i], heap_functions[j], worst[j], 1.2);
        }
    }
}

static observed worst_of_idiom(core *target, const char *function)
{
    static const uint32_t large[] = {0x7FFFFFFF, 0x80000001, 0xFFFFFFFF};
    observed worst = {0};
    for (uint32_t a = 0; a < 8 + COUNT_OF(large); a++) {
        for (uint32_t b = 0; b < 8 + COUNT_OF(large); b++) {
            const core_arguments arguments = {{a < 8 ? a : large[a - 8], b < 8 ? b : large[b - 8]}};
            observe(&worst, core_call_named(target, function, arguments));
        }
    }
    return worst;
}

static void the_idioms_of_gcc_and_clang_are_bounded(void **state)
{
    (void)state;
    static const char *const images[] = {IDIOM_IMAGES};
    static const char *const functions[] = {"dense_switch",   "switches_in_a_loop",
                                            "divides",        "calls_by_table",
                                            "shares_a_local", "sums_an_array"};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        image *program = image_load(images[i]);
        core *target = core_open(program, 0, CORE_WATCHED);
        for (size_t j = 0; j < COUNT_OF(functions); j++) {
            assert_bounds_hold(images[i], functions[j], worst_of_idiom(target, functions[j]), 2);
        }
        core_close(target);
        image_free(program);
    }
}

int run_compiled_tests(void)
{
    const struct CMUnitTest compiled[] = {
        cmocka_unit_test(the_heap_never_exceeds_its_bounds),
        cmocka_unit_test(the_idioms_of_gcc_and_clang_are_bounded),
    };
    return cmocka_run_group_tests(compiled, NULL, NULL);
}
