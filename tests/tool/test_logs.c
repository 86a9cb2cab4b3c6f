/// Traces as they come off a target or out of glibc: among chatter, incomplete, or cut.
#include "traces.h"

#include <string.h>

static void events_are_found_behind_any_prefix(void **state)
{
    (void)state;
    static const char *const prefixes[] = {
        "[2027-01-02 17:00:00.123] ",                     // minicom
        "[Sat Jan 02 17:00:00.123 2027] ",                // Tera Term
        "17:00:00.123 -> ",                               // Arduino
        "\x1b[0;32mI (1234) heap: ",                      // ESP-IDF
        "[00:00:01.234,000] \x1b[0m<inf> app: ",          // Zephyr
        "\x1b[1;32muart:~$ \x1b[m\x1b[8D\x1b[J<dbg> a: ", // Its shell
        "00> ",                                           // RTT Viewer
        "00>",
        "[   12.345678] ",
        "12.345 ",
        "7,",
        "task #2: ",
        "main.c:42 ",
        "Jan  2 17:00:00 board app[12]: ",
        "Connecting to the network...",
        "\xf8\x80\x01",
        "mem ",
        "app: 1234 ",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        char text[400];
        snprintf(text, sizeof text,
                 "%sa 0x2000 36\x1b[0m\r\n%sr 0x2000 250\r\n%sf 0x2000\r\n\x1b[0m", prefixes[i],
                 prefixes[i], prefixes[i]);
        trace_log trace = read_text(text);
        assert_int_equal(trace.event_count, 3);
        assert_event(&trace.events[1], TRACE_REALLOC, 0, 250);
        assert_caveat(&trace, TRACE_CHATTER_LINES, 0, 0);
        assert_caveat(&trace, TRACE_CUT_SHORT, 0, 0);
        trace_release(&trace);

        snprintf(text, sizeof text, "%sa 1 36\n%sa 2 3b\n", prefixes[i], prefixes[i]);
        assert_refused(text, 2, "size `3b` is not a whole number");
    }
}

static void chatter_is_counted_and_is_no_error(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "a task started",
        "a task 5 started",
        "A 404 was returned",
        "[1.5] app: a 5 second delay",
        "a 32-bit timer is in use",
        "waiting for a 100 ms pulse",
        "got a 404",
        "=~=~=~=~=~=~=~=~=~=~=~= PuTTY log 2027.01.02 17:00:00 =~=~=~=~=~=~=~=~=~=~=~=",
        "picocom v3.1",
        "omap is        : crcrlf,delbs,",
        "Press CTRL-A Z for help on special keys",
        "heap: free 12345",
        "current: 1.5 A 12 V",
        "mode: A",
        "f = 100 Hz",
        "F (12) app: stopped",
        "r0 0x20001000",
        "A0 512",
        "2000 24",
        "kind,id,size",
        "@ 9600 baud",
        "- 0x2000 is the base",
        "[12] # a 9 8",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        char text[400];
        snprintf(text, sizeof text, "%s\na 1 8\n%s\nf 1\n", lines[i], lines[i]);
        trace_log trace = read_text(text);
        assert_int_equal(trace.event_count, 2);
        assert_caveat(&trace, TRACE_CHATTER_LINES, 2, 1);
        trace_release(&trace);
    }
}

static void a_damaged_event_is_never_taken_for_chatter(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "a 2 8Wifi is up",
        "a 0x20Wifi is up",
        "a 2 8 f 2",
        "a 2 NaN",
        "a deadbeef 8",
        "a 2",
        "a2 8",
        "a0x20 8",
        "f1",
        "f",
        "f oops",
        "f 1 done",
        "r 1 more bytes",
        "r buffer 8",
        "realloc 1 8",
        "s 2 8",
        "a 2 1,024",
        "a ?2 8",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        char text[100];
        snprintf(text, sizeof text, "a 1 8\n%s\n", lines[i]);
        assert_refused(text, 2, "");
        snprintf(text, sizeof text, "I (1) app: a 1 8\nI (2) app: %s\n", lines[i]);
        assert_refused(text, 2, "");
    }
}

static void a_sentence_that_ends_like_an_event_is_not_guessed_at(void **state)
{
    (void)state;
    assert_refused("a 1 8\nMotor R 1 200\n", 2, "only this has `Motor` in front");
    assert_refused("Plan A 1 2\nmem: a 3 8\n", 2, "line 1 may be chatter");
}

static void a_stray_nul_is_harmless_unless_it_stands_for_a_digit(void **state)
{
    (void)state;
    static const char around[] = "\0\0a 1 8\0\n\0\nf 1\n\0\0";
    write_file(TRACE_PATH, around, sizeof around - 1);
    trace_log trace = read_path(TRACE_PATH);
    assert_int_equal(trace.event_count, 2);
    trace_release(&trace);

    static const char inside[] = "a 1 8\na 2 1\00024\n";
    write_file(TRACE_PATH, inside, sizeof inside - 1);
    assert_path_refused(TRACE_PATH, 2, "field `24` is extra");
}

static void a_log_that_is_cut_anywhere_in_an_event_says_so(void **state)
{
    (void)state;
    static const char log[] = "[1] a 0x2000 8\n[2] a 0x3000 128 site=0x801";
    for (size_t length = strlen("[1] a 0x2000 8\n[2] a"); length < sizeof log; length++) {
        write_file(TRACE_PATH, log, length);
        trace_log trace = read_path(TRACE_PATH);
        assert_caveat(&trace, TRACE_CUT_SHORT, 1, 2);
        trace_release(&trace);
    }
    assert_refused("a 1 8\na 2 8x", 2, "size `8x`");
}

static void dropped_messages_and_resets_explain_a_live_id(void **state)
{
    (void)state;
    trace_log trace = read_text("*** Booting Zephyr OS build v3.7.0 ***\n"
                                "a 1 100\n"
                                "rst:0xc (SW_CPU_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\n"
                                "a 1 50\n"
                                "\x1b[1;31m--- 21 messages dropped ---\n"
                                "a 1 60\n");
    assert_int_equal(trace.peak_live_bytes, 100);
    assert_caveat(&trace, TRACE_RESTARTS, 1, 3);
    assert_caveat(&trace, TRACE_LOST_EVENTS, 21, 5);
    assert_caveat(&trace, TRACE_MISSED_FREES, 1, 6);
    trace_release(&trace);
}

static void what_this_computers_mtrace_writes_is_read(void **state)
{
    (void)state;
    write_mtrace_log();
    trace_log trace = read_path(TRACE_PATH);
    assert_int_equal(trace.event_count, 5);
    assert_event(&trace.events[0], TRACE_ALLOC, 0, 100);
    assert_event(&trace.events[1], TRACE_ALLOC, 1, 0);
    assert_event(&trace.events[2], TRACE_REALLOC, 0, 5000);
    assert_event(&trace.events[3], TRACE_FREE, 0, 5000);
    assert_event(&trace.events[4], TRACE_ALLOC, 0, 21);
    assert_contains(trace_site_name(&trace, trace.sites[0]), "mtraced:");
    assert_caveat(&trace, TRACE_HOPELESS_REQUESTS, 2, 6);
    assert_caveat(&trace, TRACE_UNKNOWN_FREES, 1, 8);
    assert_caveat(&trace, TRACE_CHATTER_LINES, 0, 0);
    trace_release(&trace);
}

static void an_mtrace_log_may_begin_and_end_anywhere(void **state)
{
    (void)state;
    static const char log[] = "@ ./my app:(main+18)[0x11e1] + 0x5000 0x64\n"
                              "@ [0x1200] < 0x5000\n"
                              "@ [0x1200] > 0x6000 0x100\n"
                              "+ 0x7000 0x8\n"
                              "@ /lib/libc.so.6:[0x9e0ca] + 0x8000 0x20\n";
    const size_t first_end = strcspn(log, "\n") + 1;
    for (size_t start = 0; start < (size_t)(strstr(log, "+ 0x7000") - log); start++) {
        trace_log trace = read_text(log + start);
        assert_int_equal(trace.events[trace.event_count - 1].bytes, 0x20);
        trace_release(&trace);
    }
    for (size_t length = first_end; length < sizeof log - 1; length++) {
        write_file(TRACE_PATH, log, length);
        trace_log trace = read_path(TRACE_PATH);
        const bool is_whole = log[length - 1] == '\n' && log[length + 11] != '>';
        assert_int_equal(trace.caveats[TRACE_CUT_SHORT].count, !is_whole);
        trace_release(&trace);
    }
}

static void a_malformed_mtrace_line_is_refused(void **state)
{
    (void)state;
    assert_refused("= Start\n@ [0x1] + 0x10\n", 2, "malformed mtrace line");
    assert_refused("= Start\n@ ./app:[0x1\n", 2, "malformed mtrace line");
    assert_refused("= Start\n@ [0x1] + 0x@ [0x2] - 0x10\n", 2, "malformed mtrace line");
    assert_refused("= Start\n@ [0x1] < 0x10\n@ [0x1] - 0x10\n", 3, "realloc on line 2");
    assert_refused("= Start\n@ [0x1] > 0x10 0x8\n", 2, "no `<` before it");
    assert_refused("@ [0x1] + 0x10 0x100000000\n", 1, "more than a 32-bit target");
}

static void a_result_says_its_caveats(void **state)
{
    (void)state;
    write_trace("hello\nf 7\na 1 8\nf 9\n");
    const char *argv[] = {ALLOT_TOOL, "replay", "-", "--heap", "8K", NULL, NULL};
    assert_answer(run_redirected(TRACE_PATH, "out.txt", argv), 0,
                  "About standard input:\n  - Begins mid-run, or frees twice: 2 frees");

    argv[5] = "--json";
    json_t *root = json_loads(run_redirected(TRACE_PATH, "out.txt", argv).out, 0, NULL);
    const json_t *caveats = json_object_get(root, "caveats");
    assert_int_equal(json_array_size(caveats), 2);
    assert_string_equal(string_at(json_array_get(caveats, 0), "kind"), "unknown_frees");
    assert_int_equal(integer_at(json_array_get(caveats, 0), "count"), 2);
    assert_int_equal(integer_at(json_array_get(caveats, 0), "first_line"), 2);
    json_decref(root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_found_behind_any_prefix),
        cmocka_unit_test(chatter_is_counted_and_is_no_error),
        cmocka_unit_test(a_damaged_event_is_never_taken_for_chatter),
        cmocka_unit_test(a_sentence_that_ends_like_an_event_is_not_guessed_at),
        cmocka_unit_test(a_stray_nul_is_harmless_unless_it_stands_for_a_digit),
        cmocka_unit_test(a_log_that_is_cut_anywhere_in_an_event_says_so),
        cmocka_unit_test(dropped_messages_and_resets_explain_a_live_id),
        cmocka_unit_test(what_this_computers_mtrace_writes_is_read),
        cmocka_unit_test(an_mtrace_log_may_begin_and_end_anywhere),
        cmocka_unit_test(a_malformed_mtrace_line_is_refused),
        cmocka_unit_test(a_result_says_its_caveats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
