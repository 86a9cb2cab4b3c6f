/// The real binary: its exit status and what it prints where.
#include "support.h"

#include <allot/config.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static outcome replay(const char *text)
{
    write_trace(text);
    return RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "8K");
}

static json_t *replay_as_json(const char *path, int status)
{
    return json_of(RUN(ALLOT_TOOL, "replay", "--json", "--heap=8K", path), status);
}

static void a_trace_that_fits_exits_0_with_its_figures(void **state)
{
    (void)state;
    const outcome result = replay("a 1 1001\na 2 20\nf 1\n");
    assert_answer(result, 0, "input.trace fits in a heap of 8,192 bytes (3 events).");
    assert_contains(result.out, "1,021 bytes  live at once");
    assert_contains(result.out, "1,032 bytes  with headers and padding");
    assert_contains(result.out, "(line 2, 2 blocks live)");
    assert_contains(result.out, "in 1 hole\n");
    assert_contains(result.out, " 0.0 %");
}

static void a_trace_that_does_not_fit_exits_1_with_the_event(void **state)
{
    (void)state;
    assert_answer(replay(exhausted_trace), 1,
                  "Line 3 (event 2 of 2): alloc of ID 0x2f for 4,000 bytes failed.");
    assert_answer(replay("a 1 8\nr 1 9000\n"), 1, "realloc of ID 1 to 9,000 bytes failed.");
}

static void each_reason_is_put_into_words(void **state)
{
    (void)state;
    assert_answer(replay(exhausted_trace), 1, "Exhausted: not enough is free.");
    assert_answer(replay(fragmented_trace), 1,
                  "Fragmented: enough is free, but in 3 holes, and the largest holds 2,004 bytes.");
    assert_answer(replay(passed_over_trace), 1, "Passed over: a hole that holds 2,100 bytes");
}

static outcome replay_on(const char *allocator, const char *text)
{
    write_trace(text);
    return RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "8K", "--allocator", allocator);
}

static void each_allocator_is_named_and_explained_in_its_own_terms(void **state)
{
    (void)state;
    static const char lua[] = SOURCE_DIR "/traces/lua.trace";
    static const char grow[] = "a 1 3000\nf 1\na 2 4000\na 3 8\nr 2 5000\n";
    assert_answer(replay_on("heap_4", grow), 1, "does not fit in a heap_4 array of 8,192 bytes");
    assert_answer(replay_on("best-fit", grow), 1, "Realloc is alloc, copy, free");
    assert_answer(replay_on("arena", grow), 1, "live blocks hold 4,008 of the 7,008 bytes used");
    assert_answer(RUN(ALLOT_TOOL, "replay", lua, "--heap=140K", "--allocator=slab"), 1,
                  "does not fit in a slab over a heap of 143,360 bytes");
    assert_answer(replay_on("HEAP_4", "a 1 0\n"), 0, "1 request for zero bytes got NULL");
    assert_error(replay_on("heap4", grow), "`heap4` is not one of heap, ");
}

static void bad_input_exits_2_with_file_line_and_cause(void **state)
{
    (void)state;
    assert_error(replay("a 1 9000\n\na 1 8\n"), "input.trace:3: alloc of ID 1");
    assert_error(RUN(ALLOT_TOOL, "replay", "absent", "--heap", "8K", "--json"),
                 "absent: No such file");
}

static void a_dash_reads_standard_input(void **state)
{
    (void)state;
    const char *const argv[] = {ALLOT_TOOL, "replay", "-", "--heap", "8K", NULL};
    write_trace("a 1 8\n");
    assert_answer(run_redirected(TRACE_PATH, "out.txt", argv), 0, "standard input fits");
    write_trace("a 1\n");
    assert_error(run_redirected(TRACE_PATH, "out.txt", argv), "standard input:1: the size");
}

static void bad_usage_exits_2_and_names_the_mistake(void **state)
{
    (void)state;
    assert_error(RUN(ALLOT_TOOL), "Usage: allot COMMAND");
    assert_error(RUN(ALLOT_TOOL, "play"), "`play` is not a command");
    assert_error(RUN(ALLOT_TOOL, "replay", "--heap", "8K"), "expected one TRACE, but got 0");
    assert_error(RUN(ALLOT_TOOL, "replay", "a", "b", "--heap", "8K"), "one TRACE, but got 2");
    assert_error(RUN(ALLOT_TOOL, "replay", "a"), "give the heap's size");
    assert_error(RUN(ALLOT_TOOL, "replay", "a", "--heap"), "--heap");
    assert_error(RUN(ALLOT_TOOL, "replay", "a", "--fast"), "--fast");
    assert_error(RUN(ALLOT_TOOL, "replay", "a", "--heap", "lots"), "`lots` is not a size");
    assert_error(RUN(ALLOT_TOOL, "replay", "a", "--heap", "1.1K"), "not a whole number of bytes");
}

static void a_heap_may_have_any_size_that_the_library_takes(void **state)
{
    (void)state;
    write_trace("a 1 8\n");
    assert_error(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "255"), "out of range");
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "256"), 0, "of 256 bytes");
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "1001"), 0, "of 1,001 bytes");
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "1G"), 0, "1,073,741,824");
    assert_error(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "0x40000001"), "out of range");
}

static void help_has_an_example_and_version_has_the_version(void **state)
{
    (void)state;
    assert_answer(RUN(ALLOT_TOOL, "--help"), 0, "Example:\n  allot replay ");
    assert_answer(RUN(ALLOT_TOOL, "replay", "--help"), 0, "Example:\n  allot replay ");
    assert_answer(RUN(ALLOT_TOOL, "--version"), 0, "allot " ALLOT_VERSION "\n");
}

static void a_write_error_exits_2(void **state)
{
    (void)state;
    write_trace("a 1 8\n");
    const char *argv[] = {ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "8K", NULL, NULL};
    assert_error(run_redirected("/dev/null", "/dev/full", argv), "cannot write");
    argv[5] = "--json";
    assert_error(run_redirected("/dev/null", "/dev/full", argv), "No space left");
}

static void generated_code_is_written_through_a_link(void **state)
{
    (void)state;
    static const char schema[] = "class Pump { int32 speed; }";
    write_file("plant.schema", schema, strlen(schema));
    write_file("shared.h", "old", 3);
    remove("plant.h");
    assert_int_equal(symlink("shared.h", "plant.h"), 0);

    assert_answer(RUN(ALLOT_TOOL, "schema", "plant.schema", "-o", "."), 0, "Wrote ./plant.h");

    struct stat status;
    assert_int_equal(lstat("plant.h", &status), 0);
    assert_true(S_ISLNK(status.st_mode));
    size_t bytes = 0;
    assert_contains((const char *)read_file("shared.h", &bytes), "Pump_get_speed");
}

static void a_computer_with_too_little_memory_gives_no_answer(void **state)
{
    (void)state;
    // The sanitizer warns of each NULL that it returns.
    static const char limit[] =
        "ASAN_OPTIONS=max_allocation_size_mb=64:allocator_may_return_null=1:log_path=warning";
    static const char *const commands[][2] = {{"replay", "--heap=128M"},
                                              {"size", "--json"},
                                              {"compare", "--json"},
                                              {"plan", "--output=-"}};
    write_trace("a 1 100000000\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_error(
            RUN("/usr/bin/env", limit, ALLOT_TOOL, commands[i][0], TRACE_PATH, commands[i][1]),
            "this computer has too little memory");
    }
}

static void json_of_a_fit_has_figures_that_add_up(void **state)
{
    (void)state;
    write_trace("a 1 1001\na 2 20\nf 1\n");
    json_t *root = replay_as_json(TRACE_PATH, 0);
    assert_true(json_is_true(json_object_get(root, "fits")));
    assert_int_equal(integer_at(root, "peak_requested_bytes"), 1021);
    assert_int_equal(integer_at(root, "peak_used_bytes"), 1032);
    assert_int_equal(integer_at(root, "overhead_bytes") + integer_at(root, "lowest_free_bytes"),
                     8192 - 1032);
    assert_int_equal(integer_at(json_object_get(root, "at_peak"), "line"), 2);
    assert_null(json_object_get(root, "failure"));
    json_decref(root);
}

static void json_of_a_failure_has_the_event_and_the_reason(void **state)
{
    (void)state;
    const struct {
        const char *trace, *reason, *id;
        int line, bytes;
    } cases[] = {
        {exhausted_trace, "exhausted", "0x2f", 3, 4000},
        {fragmented_trace, "fragmented", "6", 8, 3500},
        {passed_over_trace, "passed_over", "6", 8, 2100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_trace(cases[i].trace);
        json_t *root = replay_as_json(TRACE_PATH, 1);
        const json_t *failure = json_object_get(root, "failure");
        assert_true(json_is_false(json_object_get(root, "fits")));
        assert_string_equal(string_at(failure, "reason"), cases[i].reason);
        assert_string_equal(string_at(failure, "id"), cases[i].id);
        assert_int_equal(integer_at(failure, "line"), cases[i].line);
        assert_int_equal(integer_at(failure, "requested_bytes"), cases[i].bytes);
        json_decref(root);
    }
}

static void json_stays_valid_whatever_the_file_is_called(void **state)
{
    (void)state;
    write_file("a \"b\\.trace", "a 1 8", 5);
    json_t *root = replay_as_json("a \"b\\.trace", 0);
    assert_string_equal(string_at(root, "trace"), "a \"b\\.trace");
    json_decref(root);

    write_file("caf\xe9.trace", "a 1 8", 5);
    root = replay_as_json("caf\xe9.trace", 0);
    assert_true(json_is_null(json_object_get(root, "trace")));
    json_decref(root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_that_fits_exits_0_with_its_figures),
        cmocka_unit_test(a_trace_that_does_not_fit_exits_1_with_the_event),
        cmocka_unit_test(each_reason_is_put_into_words),
        cmocka_unit_test(each_allocator_is_named_and_explained_in_its_own_terms),
        cmocka_unit_test(bad_input_exits_2_with_file_line_and_cause),
        cmocka_unit_test(a_dash_reads_standard_input),
        cmocka_unit_test(bad_usage_exits_2_and_names_the_mistake),
        cmocka_unit_test(a_heap_may_have_any_size_that_the_library_takes),
        cmocka_unit_test(help_has_an_example_and_version_has_the_version),
        cmocka_unit_test(a_write_error_exits_2),
        cmocka_unit_test(generated_code_is_written_through_a_link),
        cmocka_unit_test(a_computer_with_too_little_memory_gives_no_answer),
        cmocka_unit_test(json_of_a_fit_has_figures_that_add_up),
        cmocka_unit_test(json_of_a_failure_has_the_event_and_the_reason),
        cmocka_unit_test(json_stays_valid_whatever_the_file_is_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
