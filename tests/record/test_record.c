#include "../tool/traces.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RECORDING "run.allot"
#define RECORD(...) RUN(TOOL, "record", "-o", RECORDING, __VA_ARGS__)

static const char cxx_subject[] = SUBJECT "_cxx";
static const char static_subject[] = SUBJECT "_static";

/// $0 is the tool, $1 the subject and $2 the library.
static outcome in_shell(const char *script)
{
    return RUN("/bin/sh", "-c", script, TOOL, SUBJECT, LIBRARY);
}

/// Releases the trace.
static void assert_complete(trace_log *trace, uint64_t restarts)
{
    for (size_t kind = 0; kind < TRACE_CAVEAT_KINDS; kind++) {
        assert_int_equal(trace->caveats[kind].count, kind == TRACE_RESTARTS ? restarts : 0);
    }
    trace_release(trace);
}

/// The allocs and reallocs of `bytes`.
static size_t requests_for(const trace_log *trace, uint32_t bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->event_count; i++) {
        count += trace->events[i].kind != TRACE_FREE && trace->events[i].bytes == bytes;
    }
    return count;
}

static void assert_site_is_in(const trace_log *trace, size_t event, const char *program,
                              const char *source)
{
    char address[32];
    snprintf(address, sizeof address, "%#llx",
             (unsigned long long)(trace->sites[event] - trace->target.load_address - 1));
    assert_answer(RUN("/usr/bin/env", "addr2line", "-e", program, address), 0, source);
}

static void each_function_of_the_family_is_recorded_with_a_site_that_resolves(void **state)
{
    (void)state;
    const outcome result = RECORD("--time", "--", SUBJECT, "family");
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "wrote run.allot: 15 events of recorded\n");

    static const uint32_t bytes[] = {1000, 1001, 1002, 1004, 1005, 1006, 1007, 1009};
    const uint32_t alignments[] = {0, 0, 64, 4, (uint32_t)sysconf(_SC_PAGESIZE), 0, 128, 0};
    trace_log trace = read_path(RECORDING);
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        assert_int_equal(trace.events[i].kind, i == 7 ? TRACE_REALLOC : TRACE_ALLOC);
        assert_int_equal(trace.events[i].bytes, bytes[i]);
        assert_int_equal(trace.alignments[i], alignments[i]);
    }
    assert_int_not_equal(trace.target.load_address, 0);
    assert_int_not_equal(trace_detail_of(&trace, 0).time, 0);
    assert_site_is_in(&trace, 0, SUBJECT, "subject.c:");
    assert_complete(&trace, 0);
}

static void the_site_of_new_is_its_caller(void **state)
{
    (void)state;
    assert_int_equal(RECORD(cxx_subject).status, 0);
    trace_log trace = read_path(RECORDING);
    assert_int_equal(trace.events[trace.event_count - 2].bytes, 1001);
    assert_site_is_in(&trace, trace.event_count - 2, cxx_subject, "subject.cpp:3");
    assert_complete(&trace, 0);
}

static void threads_lose_no_event(void **state)
{
    (void)state;
    assert_int_equal(RECORD(SUBJECT, "threads").status, 0);
    trace_log trace = read_path(RECORDING);
    assert_int_equal(requests_for(&trace, 1000), 80001);
    assert_int_equal(requests_for(&trace, 1019), 80000);
    assert_non_null(memchr(trace.owners, 5, trace.event_count));
    assert_complete(&trace, 0);
}

static void every_ending_keeps_the_events_and_is_passed_on(void **state)
{
    (void)state;
    static const char *const endings[][2] = {
        {"\"$0\" record -o run.allot \"$1\" exit; echo $?", "7\n"},
        {"\"$0\" record -o run.allot \"$1\" 11; echo $?", "139\n"},
        {"\"$0\" record -o run.allot \"$1\" 9; echo $?", "137\n"},
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        remove(RECORDING);
        assert_string_equal(in_shell(endings[i][0]).out, endings[i][1]);
        trace_log trace = read_path(RECORDING);
        assert_int_equal(requests_for(&trace, 1003), 100);
        assert_int_equal(trace.event_count, 200);
        assert_complete(&trace, 0);
    }
}

static void an_exec_goes_on_in_the_file_and_a_child_stays_out(void **state)
{
    (void)state;
    remove(RECORDING ".1");
    assert_contains(RECORD(SUBJECT, "fork").err, "child processes were not recorded");
    assert_int_not_equal(access(RECORDING ".1", F_OK), 0);
    trace_log trace = read_path(RECORDING);
    assert_int_equal(requests_for(&trace, 1001), 20);
    assert_int_equal(requests_for(&trace, 1002), 0);
    assert_int_equal(requests_for(&trace, 1003), 100);
    assert_complete(&trace, 1);
}

static void children_get_a_file_each_when_asked(void **state)
{
    (void)state;
    json_t *summary = json_loads(RECORD("--children", "--json", SUBJECT, "fork").err, 0, NULL);
    const json_t *child = json_array_get(json_object_get(summary, "files"), 1);
    assert_int_equal(integer_at(summary, "exit_status"), 7);
    assert_int_equal(integer_at(child, "events"), 1000);
    trace_log trace = read_path(string_at(child, "path"));
    assert_int_equal(requests_for(&trace, 1002), 500);
    assert_complete(&trace, 0);
    json_decref(summary);
}

static void the_program_finds_its_surroundings_unchanged(void **state)
{
    (void)state;
    const outcome alone = RUN(SUBJECT, "surroundings");
    const outcome recorded = RECORD(SUBJECT, "surroundings");
    assert_string_equal(recorded.out, alone.out);
    assert_contains(recorded.err, alone.err);
    trace_log trace = read_path(RECORDING);
    assert_int_equal(requests_for(&trace, 1001), 200000);
    assert_complete(&trace, 0);
}

static void the_program_goes_on_if_the_tool_dies_or_the_disk_fills(void **state)
{
    (void)state;
    assert_string_equal(in_shell("\"$0\" record -o run.allot \"$1\" orphan | cat").out,
                        "went on\n");

    write_file(RECORDING, "kept", 4);
    const outcome full = in_shell("ulimit -f 64; \"$0\" record -o run.allot \"$1\" surroundings");
    assert_int_equal(full.status, 2);
    assert_contains(full.err, "cannot write run.allot: File too large");
    assert_contains(full.err, "to standard error");
    assert_string_equal(in_shell("cat run.allot").out, "kept");
}

static void what_cannot_be_recorded_is_refused_with_its_cause(void **state)
{
    (void)state;
    write_file(RECORDING, "kept", 4);
    assert_error(RECORD("no-such-program"), "it is not in PATH");
    assert_error(RECORD("./no-such-program"), "No such file");
    assert_error(RECORD("./run.allot"), "Permission denied");
    assert_error(RECORD(static_subject), "statically linked");
    assert_error(RECORD("cat", RECORDING), "would be overwritten");
    assert_error(RUN(TOOL, "record", "-o", "missing/file", "echo", "ran"), "cannot write missing/");
    assert_error(RUN(TOOL, "record", "-o", ".", "echo", "ran"), "Is a directory");
    assert_error(RUN(TOOL, "record", "echo"), "name a file");
    assert_error(RECORD("--"), "name the program");
    assert_error(in_shell("echo \"#!$1_static\" >script; chmod +x script;"
                          "\"$0\" record -o run.allot ./script"),
                 "did not load the library");
    if (geteuid() == 0) {
        assert_error(in_shell("cp \"$1\" other; chown 1 other; chmod u+s other;"
                              "\"$0\" record -o run.allot ./other"),
                     "setuid");
    }
    assert_string_equal(in_shell("cat run.allot").out, "kept");
}

static void an_installed_tool_finds_its_library_even_under_a_name_with_a_space(void **state)
{
    (void)state;
    assert_error(in_shell("rm -rf 'a b'; mkdir -p 'a b/bin' 'a b/lib/allot'; cp \"$0\" 'a b/bin';"
                          "'a b/bin/allot' record -o run.allot true"),
                 "liballot-record.so is neither in");
    assert_contains(in_shell("cp \"$2\" 'a b/lib/allot';"
                             "'a b/bin/allot' record -o run.allot \"$1\" exit")
                        .err,
                    "200 events");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_function_of_the_family_is_recorded_with_a_site_that_resolves),
        cmocka_unit_test(the_site_of_new_is_its_caller),
        cmocka_unit_test(threads_lose_no_event),
        cmocka_unit_test(every_ending_keeps_the_events_and_is_passed_on),
        cmocka_unit_test(an_exec_goes_on_in_the_file_and_a_child_stays_out),
        cmocka_unit_test(children_get_a_file_each_when_asked),
        cmocka_unit_test(the_program_finds_its_surroundings_unchanged),
        cmocka_unit_test(the_program_goes_on_if_the_tool_dies_or_the_disk_fills),
        cmocka_unit_test(what_cannot_be_recorded_is_refused_with_its_cause),
        cmocka_unit_test(an_installed_tool_finds_its_library_even_under_a_name_with_a_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
