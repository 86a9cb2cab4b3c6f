#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char demo[] = SOURCE_DIR "/scripts/demo.sh";

static int status_in(unsigned long kib)
{
    static const char trace[] = SOURCE_DIR "/traces/lua.trace";
    char size[32];
    snprintf(size, sizeof size, "%luK", kib);
    return RUN(ALLOT_TOOL, "replay", trace, "--heap", size).status;
}

static void the_demo_shows_a_heap_that_fits_and_one_just_too_small(void **state)
{
    (void)state;
    const outcome result = RUN(demo, ALLOT_TOOL);
    assert_int_equal(result.status, 0);
    assert_string_equal(result.err, "");
    assert_contains(result.out, "traces/lua.trace fits in a heap");
    assert_contains(result.out, "traces/lua.trace does not fit");

    static const char row[] = "\n  Allot ";
    assert_contains(result.out, row);
    const unsigned long kib = strtoul(strstr(result.out, row) + strlen(row), NULL, 10);
    assert_int_equal(status_in(kib), 0);
    assert_int_equal(status_in(kib - 1), 1);
}

static void the_peers_figures_are_the_recorded_ones_and_labelled_so(void **state)
{
    (void)state;
    const outcome result = RUN(demo, ALLOT_TOOL, "duktape");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "Recorded on 2027-01-02 on an emulated Cortex-M4, with modelled");
    assert_contains(result.out, "o1heap          968.0 KiB  no       142 cycles");
    assert_contains(result.out, "umm_malloc              -  no    out of memory");
}

static void an_error_stops_the_demo(void **state)
{
    (void)state;
    const outcome result = RUN(demo, ALLOT_TOOL, "absent");
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "traces/absent.trace: No such file");
    assert_string_equal(result.out, "");
}

static void the_demo_ends_with_a_page_about_a_fragmented_heap(void **state)
{
    (void)state;
    static const char demo_report[] = SOURCE_DIR "/scripts/demo_report.sh";
    remove("report.html");
    assert_answer(RUN(demo_report, ALLOT_TOOL, "report.html"), 0, "Fragmented: enough is free");
    assert_int_equal(remove("report.html"), 0);
    assert_int_equal(RUN(demo_report, ALLOT_TOOL, "absent/report.html").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_demo_shows_a_heap_that_fits_and_one_just_too_small),
        cmocka_unit_test(the_peers_figures_are_the_recorded_ones_and_labelled_so),
        cmocka_unit_test(the_demo_ends_with_a_page_about_a_fragmented_heap),
        cmocka_unit_test(an_error_stops_the_demo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
