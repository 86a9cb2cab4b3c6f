// usage: check_recording PROMISE CONSOLE_LOG
// Tests one promise about what a firmware in firmware/ sent to its console.
#include "engine/build.h"
#include "trace/trace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static trace_log trace;
static char console[1 << 20];
static size_t console_bytes;

/// What follows the next `words` from `from` on, or NULL.
static char *after(const char *from, const char *words)
{
    char *found = memmem(from, (size_t)(console + console_bytes - from), words, strlen(words));
    return found == NULL ? NULL : found + strlen(words);
}

static uint64_t said(const char *name)
{
    assert_non_null(after(console, name));
    return strtoull(after(console, name), NULL, 10);
}

static void assert_whole_story(void)
{
    for (size_t kind = 0; kind < TRACE_CAVEAT_KINDS; kind++) {
        if (kind != TRACE_FAILED_REQUESTS && kind != TRACE_CHATTER_LINES) {
            assert_int_equal(trace.caveats[kind].count, 0);
        }
    }
}

/// Events with other sites are the library's own. Had it recorded a call twice, a block would be
/// allocated or freed twice.
static void each_call_is_recorded_once_with_its_callers_site(void **state)
{
    (void)state;
    assert_whole_story();
    const uint64_t start = said("caller_start");
    const uint64_t end = said("caller_end");
    char *line = after(console, "\nexpect ");
    uint64_t failures = 0;
    bool is_callers[32] = {false}; // The library may free its own block by a tail call.
    for (size_t i = 0; i < trace.event_count; i++) {
        const trace_event event = trace.events[i];
        const bool is_in_caller = trace.sites[i] >= start && trace.sites[i] <= end;
        assert_in_range(event.slot, 0, sizeof is_callers - 1);
        is_callers[event.slot] = event.kind == TRACE_ALLOC ? is_in_caller : is_callers[event.slot];
        if (!is_in_caller || !is_callers[event.slot]) {
            continue;
        }
        assert_non_null(line);
        failures += trace.origins[i].failed_on_target;
        assert_int_equal(trace.origins[i].failed_on_target ? 'x' : "arf"[event.kind], *line++);
        assert_int_equal(trace.origins[i].id, strtoull(line, &line, 10));
        assert_int_equal(event.kind == TRACE_FREE ? 0 : event.bytes, strtoull(line, &line, 10));
        assert_int_equal(trace_detail_of(&trace, i).alignment, strtoull(line, &line, 10));
        line = after(line, "\nexpect ");
    }
    assert_null(line);
    assert_int_equal(failures, 2);
    assert_int_equal(trace.caveats[TRACE_FAILED_REQUESTS].count, failures);
}

static void what_printf_allocates_is_recorded(void **state)
{
    (void)state;
    uint32_t bytes = 0;
    for (size_t i = 0; i < trace.event_count; i++) {
        bytes = trace.origins[i].id == said("printed_block") ? trace.events[i].bytes : bytes;
    }
    assert_true(bytes > 300);
}

/// On the tool's own build of the heap, which also refuses just what the target's did.
static void the_recording_replays_to_the_same_addresses(void **state)
{
    (void)state;
    assert_whole_story();
    assert_int_equal(trace.target.alignment, 8);
    assert_int_equal(trace.target.check_level, said("check_level"));
    assert_int_equal(trace.target.heap_bytes, 20000);
    assert_in_range(trace.caveats[TRACE_FAILED_REQUESTS].count, 1, 300);
    assert_int_equal(trace.event_count - trace.caveats[TRACE_FAILED_REQUESTS].count, 3000);

    // At the same offset in a page, since aligned requests depend on it.
    static _Alignas(4096) unsigned char pages[32768];
    const engine_memory memory = {pages + trace.target.heap_address % 4096,
                                  trace.target.heap_bytes};
    const engine_build *build = trace.target.check_level == 2 ? &engine_8_2 : &engine_8_0;
    const allocator_setup setup = {.kind = &(allocator_kind){.id = ALLOCATOR_HEAP}};
    const opened_allocator heap = build->open(&setup, memory);
    held_block blocks[65] = {{0}};
    engine_run run = {.trace = &trace, .blocks = blocks};
    for (size_t i = 0; i < trace.event_count; i++) {
        const size_t reached = heap.run(heap.calls, &run, i, i + 1);
        if (trace.origins[i].failed_on_target) {
            assert_int_equal(reached, i);
            i++; // The free that the reader adds.
        } else if (trace.events[i].kind != TRACE_FREE) {
            const unsigned char *block = held_address(heap.calls, blocks[trace.events[i].slot]);
            assert_int_equal(block - memory.start, trace.origins[i].id - trace.target.heap_address);
        }
    }
}

static uint64_t events_of(uint8_t owner)
{
    uint64_t count = 0;
    for (size_t i = 0; i < trace.event_count; i++) {
        count += trace.owners[i] == owner;
    }
    return count;
}

static void no_event_of_main_or_of_the_handler_is_missing(void **state)
{
    (void)state;
    assert_whole_story();
    assert_int_equal(events_of(1), said("main_events"));
    assert_int_equal(events_of(2), said("handler_events"));
}

/// The free that the reader then implies has no owner.
static void some_realloc_is_overtaken(void **state)
{
    (void)state;
    assert_int_not_equal(events_of(0), 0);
}

int main(int argc, char **argv)
{
    trace_error error;
    if (argc != 3 || !trace_read(argv[2], &trace, &error)) {
        fputs(argc == 3 ? error.cause : "usage: check_recording PROMISE CONSOLE_LOG", stderr);
        return 2;
    }
    FILE *file = fopen(argv[2], "rb");
    console_bytes = fread(console, 1, sizeof console - 1, file);
    fclose(file);

    const struct CMUnitTest calls[] = {
        cmocka_unit_test(each_call_is_recorded_once_with_its_callers_site),
        cmocka_unit_test(what_printf_allocates_is_recorded),
    };
    const struct CMUnitTest operators[] = {calls[0]};
    const struct CMUnitTest replay[] = {
        cmocka_unit_test(the_recording_replays_to_the_same_addresses)};
    const struct CMUnitTest interrupts[] = {
        cmocka_unit_test(no_event_of_main_or_of_the_handler_is_missing),
        cmocka_unit_test(some_realloc_is_overtaken),
    };
    const struct CMUnitTest two_cores[] = {interrupts[0]};
    if (strcmp(argv[1], "two_cores") == 0) {
        return cmocka_run_group_tests(two_cores, NULL, NULL);
    }
    if (strcmp(argv[1], "calls") == 0) {
        return cmocka_run_group_tests(calls, NULL, NULL);
    }
    if (strcmp(argv[1], "operators") == 0) {
        return cmocka_run_group_tests(operators, NULL, NULL);
    }
    return strstr(argv[1], "replay") != NULL ? cmocka_run_group_tests(replay, NULL, NULL)
                                             : cmocka_run_group_tests(interrupts, NULL, NULL);
}
