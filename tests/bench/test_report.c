#include "report/report.h"

#include "report/recorded.h"
#include "support/support.h"
#include "testing.h"

#include <math.h>
#include <stdio.h>

#define NAME "test_report"
#define PATH BENCH_REPORT_DIR "/" NAME ".tsv"

static int status_for(double allot, double bar)
{
    report *out = report_open(NAME);
    report_begin_table(out, "One bar", NULL);
    report_case(out, (report_figure){"cycles", allot, .bar = bar}, "case");
    report_end_table(out);
    return report_close(out);
}

static void a_figure_over_its_bar_fails_however_it_is_rounded(void **state)
{
    (void)state;
    assert_int_equal(status_for(90, 90), EXIT_SUCCESS);
    assert_int_equal(status_for(90.01, 90), EXIT_BAR_MISSED);
    assert_int_equal(status_for((double)NAN, 90), EXIT_BAR_MISSED);
    assert_int_equal(status_for(1000, 0), EXIT_SUCCESS);
}

static void the_file_has_a_line_for_each_case_and_peer(void **state)
{
    (void)state;
    report *out = report_open(NAME);
    report_begin_table(out, "Two cases", "recorded");
    report_case(out, (report_figure){"ns", 1.26, .decimals = 1}, "size %d", 8);
    report_peer(out, "first", 2);
    report_peer(out, "absent", (double)NAN);
    report_peer(out, "second", 3);
    report_case(out, (report_figure){"bytes", 4, .bar = 5}, "alone");
    report_end_table(out);
    report_close(out);

    char text[256] = "";
    FILE *file = fopen(PATH, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_string_equal(text, "case\tunit\tallot\tpeer_name\tpeer\n"
                              "size 8\tns\t1.3\tfirst (recorded)\t2.0\n"
                              "size 8\tns\t1.3\tsecond (recorded)\t3.0\n"
                              "alone\tbytes\t4\t\t\n");
}

static void a_recorded_peer_is_found_by_the_name_and_the_peak_of_a_trace(void **state)
{
    (void)state;
    const trace_log cjson = {.name = "some.where/cjson.trace", .peak_live_bytes = 19177};
    const trace_figures heap_4 = recorded_figures("heap_4", &cjson);
    assert_int_equal(lround(heap_4.ram_over_peak * 19177), 28028);
    assert_int_equal(lround(heap_4.mean_cycles * 10), 982);
    assert_int_equal(heap_4.worst_cycles, 208);
    assert_true(isnan(recorded_figures("heap_5", &cjson).mean_cycles));

    const trace_log other_peak = {.name = "cjson.trace", .peak_live_bytes = 19178};
    const trace_log other_name = {.name = "cjs.trace", .peak_live_bytes = 19177};
    assert_int_equal(recorded_peers_on(&other_peak).count, 0);
    assert_int_equal(recorded_peers_on(&other_name).count, 0);

    const trace_log too_large = {.name = "duktape.trace", .peak_live_bytes = 487021};
    assert_true(isnan(recorded_figures("umm_malloc", &too_large).worst_cycles));
}

static int remove_file(void **state)
{
    (void)state;
    return remove(PATH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_figure_over_its_bar_fails_however_it_is_rounded),
        cmocka_unit_test(the_file_has_a_line_for_each_case_and_peer),
        cmocka_unit_test(a_recorded_peer_is_found_by_the_name_and_the_peak_of_a_trace),
    };
    return cmocka_run_group_tests(tests, NULL, remove_file);
}
