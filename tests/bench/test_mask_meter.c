// The benchmark's meter, against known_masking.S.
#include "emulator/mask_meter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static call_times time_one_call(const char *name)
{
    call_times times[HEAP_CALLS] = {0};
    mask_meter *const meter = mask_meter_open(name, 4096, times);
    assert_int_equal(mask_meter_call(meter, CALL_FREE, (core_arguments){{77}}), 77);
    mask_meter_close(meter);
    return times[CALL_FREE];
}

static void the_m4_is_timed_in_modelled_cycles(void **state)
{
    (void)state;
    const call_times times = time_one_call("known-masking-m4");
    assert_int_equal(times.longest_masked, 6);
    assert_int_equal(times.total, 12);
}

static void other_cores_are_timed_in_instructions(void **state)
{
    (void)state;
    const call_times times = time_one_call("known-masking-rv32");
    assert_int_equal(times.longest_masked, 3);
    assert_int_equal(times.total, 7);
}

int main(void)
{
    const struct CMUnitTest meter[] = {
        cmocka_unit_test(the_m4_is_timed_in_modelled_cycles),
        cmocka_unit_test(other_cores_are_timed_in_instructions),
    };
    return cmocka_run_group_tests(meter, NULL, NULL);
}
