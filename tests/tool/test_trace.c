#include "trace/builder.h"
#include "traces.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static void every_way_to_save_or_type_a_trace_gives_the_same_events(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "a 10 36\nr 10 250\nf 10\n",
        "a 10 36\nr 10 250\nf 10",
        "a 10 36\r\nr 10 250\r\nf 10\r\n",
        "a 10 36\rr 10 250\rf 10\r",
        "\xef\xbb\xbf# joined\na 10 36\n\xef\xbb\xbfr 10 250\nf 10\n",
        "a 10 36\r\r\nr 10 250\n\rf 10\r\r\n",
        "a\302\24010 36\nr 10 250\nf 10\n",
        "a\t10\t36\nr\t\t10\t250\nf\t10\t\n",
        "a,10,36\nr, 10 , 250\nf,10,\n",
        "a;10;36;;\n;;;\nr;10;250;\nf;10;;\n",
        ",a,10,36\n,r,10,250\n,f,10,\n",
        "\"# one, two\",,\n\"a\",\"10\",\"36\"\n'r','10','250'\n\"f\",\"10\",\"\"\n",
        "A 0XA 0x24\nR 0xa 0xFA\nF 10\n",
        "a 010 036\nr 0x000a 250\nf 10\n",
        "\n  \n  a 10   36  \n\nr 10 250\n\t\nf 10\n\n",
        "# caf\xe9\na 10 36 # one\nr 10 250# f 10\nf 10,#\n#",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        trace_log trace = read_text(forms[i]);
        assert_int_equal(trace.event_count, 3);
        assert_event(&trace.events[0], TRACE_ALLOC, 0, 36);
        assert_event(&trace.events[1], TRACE_REALLOC, 0, 250);
        assert_event(&trace.events[2], TRACE_FREE, 0, 250);
        assert_int_equal(trace.origins[2].id, 10);
        trace_release(&trace);
    }
}

static void an_event_keeps_its_line_and_its_id(void **state)
{
    (void)state;
    trace_log trace = read_text("# one\r\n\r\na 18446744073709551615 1\r\ra 0x7F001000 1\n");
    assert_int_equal(trace.origins[0].line, 3);
    assert_string_equal(trace_format_id(&trace.origins[0]).text, "18446744073709551615");
    assert_int_equal(trace.origins[1].line, 5);
    assert_string_equal(trace_format_id(&trace.origins[1]).text, "0x7f001000");
    trace_release(&trace);
}

static void sizes_run_from_zero_to_32_bits(void **state)
{
    (void)state;
    trace_log trace = read_text("a 1 0\nr 1 0\nr 1 4294967295\na 2 0xffffffff\nf 1\n");
    assert_event(&trace.events[1], TRACE_REALLOC, 0, 0);
    assert_int_equal(trace.peak_live_bytes, 2 * (uint64_t)UINT32_MAX);
    assert_int_equal(trace.peak_event, 3);
    trace_release(&trace);
}

enum {
    RANDOM_IDS = 5000,
    RANDOM_EVENTS = 100000,
    ID_SHIFT = 40
};

/// Returns the most blocks that are live at once.
static size_t write_random_trace(void)
{
    FILE *file = fopen(TRACE_PATH, "w");
    assert_non_null(file);
    bool live[RANDOM_IDS] = {false};
    size_t count = 0;
    size_t most = 0;
    uint32_t seed = 1;
    for (size_t i = 0; i < RANDOM_EVENTS; i++) {
        const uint64_t id = next_random(&seed, RANDOM_IDS);
        fprintf(file, live[id] ? "f %" PRIu64 "\n" : "a %" PRIu64 " 8\n", id << ID_SHIFT);
        count = live[id] ? count - 1 : count + 1;
        most = count > most ? count : most;
        live[id] = !live[id];
    }
    fclose(file);
    return most;
}

static void live_blocks_never_share_a_slot_and_no_slot_is_spare(void **state)
{
    (void)state;
    const size_t most_live = write_random_trace();
    trace_log trace = read_path(TRACE_PATH);
    assert_int_equal(trace.event_count, RANDOM_EVENTS);
    assert_int_equal(trace.slot_count, most_live);

    uint64_t owners[RANDOM_IDS] = {0}; // An ID plus one.
    for (size_t i = 0; i < trace.event_count; i++) {
        const trace_event event = trace.events[i];
        const uint64_t owner = trace.origins[i].id + 1;
        assert_true(event.slot < most_live);
        assert_int_equal(owners[event.slot], event.kind == TRACE_ALLOC ? 0 : owner);
        owners[event.slot] = event.kind == TRACE_ALLOC ? owner : 0;
    }
    trace_release(&trace);
}

static void a_shipped_trace_has_the_peak_that_its_header_states(void **state)
{
    (void)state;
    trace_log trace = read_path(SOURCE_DIR "/traces/freertos-gateway.trace");
    assert_int_equal(trace.event_count, 19859);
    assert_int_equal(trace.slot_count, 150);
    assert_int_equal(trace.peak_live_bytes, 66996);
    trace_release(&trace);
}

static void a_malformed_line_is_refused_with_its_cause(void **state)
{
    (void)state;
    assert_refused("a 1 8\nx 1 8\n", 2, "event `x` is unknown");
    assert_refused("malloc 1 8\n", 1, "event `malloc` is unknown");
    assert_refused("a\n", 1, "the ID is missing");
    assert_refused("a 1\n", 1, "the size is missing");
    assert_refused("a 1 # 8\n", 1, "the size is missing");
    assert_refused("a 36 8\nf,,36\n", 2, "the ID is missing");
    assert_refused("a 1 8\nf 1 8\n", 2, "field `8` is extra");
    assert_refused("a 1 1,024\n", 1, "field `024` is extra");
    assert_refused("a 1 -8\n", 1, "size `-8` is negative");
    assert_refused("a -1 8\n", 1, "ID `-1` is negative");
    assert_refused("a 1 1.024\n", 1, "size `1.024` is not a whole number");
    assert_refused("a 1 8K\n", 1, "size `8K` is not a whole number");
    assert_refused("a 1 \"8\n", 1, "size `\"8` is not a whole number");
    assert_refused("a 2f 8\n", 1, "ID `2f` is not a whole number");
    assert_refused("a 0x 8\n", 1, "ID `0x` is not a whole number");
    assert_refused("a 18446744073709551616 8\n", 1, "does not fit in 64 bits");
    assert_refused("a 1 0x10000000000000008\n", 1, "does not fit in 64 bits");
    assert_refused("a 1 4294967296\n", 1, "more than a 32-bit target can ask for");
}

static void an_impossible_event_is_refused(void **state)
{
    (void)state;
    assert_refused("\na 7 8\na 0x7 8\n", 3, "alloc of ID 0x7, which is still live from line 2");
}

static void a_capture_that_begins_mid_run_says_so(void **state)
{
    (void)state;
    trace_log trace = read_text("a 1 8\nf 7\nr 8 24\nf 9\nf 8\n");
    assert_int_equal(trace.event_count, 3);
    assert_event(&trace.events[1], TRACE_ALLOC, 1, 24);
    assert_int_equal(trace.caveats[TRACE_UNKNOWN_FREES].count, 2);
    assert_int_equal(trace.caveats[TRACE_UNKNOWN_FREES].first_line, 2);
    assert_int_equal(trace.caveats[TRACE_UNKNOWN_REALLOCS].count, 1);
    trace_release(&trace);
}

static void a_recording_may_move_fail_lose_and_restart(void **state)
{
    (void)state;
    const trace_record records[] = {
        {TRACE_ALLOC, 8, .origin.id = 16},
        {TRACE_REALLOC, 40, .origin.id = 32, .moved = true, .old_id = 16, .detail.site = 0x801},
        {TRACE_REALLOC, 900, .origin = {.id = 32, .failed_on_target = true}},
        {TRACE_ALLOC, 24, .origin.id = 32},
    };
    trace_builder builder = {.max_events = TRACE_MAX_EVENTS};
    trace_error error;
    trace_builder_note(&builder, TRACE_LOST_EVENTS, 5, 1);
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        assert_true(trace_builder_add(&builder, &records[i], &error));
    }
    assert_true(trace_builder_restart(&builder, 9, &error));
    trace_log trace = trace_builder_finish(&builder);

    assert_int_equal(trace.event_count, 7);
    assert_event(&trace.events[1], TRACE_REALLOC, 0, 40);
    assert_event(&trace.events[2], TRACE_ALLOC, 1, 900);
    assert_event(&trace.events[3], TRACE_FREE, 1, 900);
    assert_event(&trace.events[4], TRACE_FREE, 0, 40);
    assert_event(&trace.events[5], TRACE_ALLOC, 0, 24);
    assert_event(&trace.events[6], TRACE_FREE, 0, 24);
    assert_int_equal(trace_detail_of(&trace, 0).site, 0);
    assert_int_equal(trace_detail_of(&trace, 1).site, 0x801);
    assert_null(trace.times);
    assert_int_equal(trace.caveats[TRACE_FAILED_REQUESTS].count, 1);
    assert_int_equal(trace.caveats[TRACE_MISSED_FREES].count, 1);
    trace_release(&trace);
}

static void a_file_that_is_no_trace_is_refused(void **state)
{
    (void)state;
    assert_refused("", 0, "no events");
    assert_refused("# only this\n\n", 0, "no events");
    assert_path_refused("absent.trace", 0, "No such file");
    assert_path_refused(".", 0, "Is a directory");
    assert_path_refused(ALLOT_TOOL, 0, "binary");
    assert_path_refused("/dev/zero", 0, "binary");
    assert_refused("booting\nready\n", 0, "no events; expected lines such as");
    assert_refused("f 1\n", 0, "no events but frees");
}

/// Writes `text`, which is ASCII but for `~`, as UTF-16. `~` is U+4E0A, which holds a byte 0x0a.
static void write_utf16(const char *text, size_t repeats, bool is_big_endian)
{
    FILE *file = fopen(TRACE_PATH, "wb");
    assert_non_null(file);
    fputs(is_big_endian ? "\xfe\xff" : "\xff\xfe", file);
    for (size_t i = 0; i < repeats * strlen(text); i++) {
        const char letter = text[i % strlen(text)];
        const int unit = letter == '~' ? 0x4e0a : letter;
        fputc(is_big_endian ? unit >> 8 : unit & 0xff, file);
        fputc(is_big_endian ? unit & 0xff : unit >> 8, file);
    }
    fclose(file);
}

static void utf16_reads_as_utf8_does(void **state)
{
    (void)state;
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        write_utf16("a 10 36 # ~~~\r\nf 10\r\n", 9000, is_big_endian);
        trace_log trace = read_path(TRACE_PATH);
        assert_int_equal(trace.event_count, 18000);
        assert_int_equal(trace.origins[17999].line, 18000);
        assert_int_equal(trace.peak_live_bytes, 36);
        trace_release(&trace);
    }
    write_file(TRACE_PATH, "\xff\xfe\0\xdc\n\0", 6);
    assert_path_refused(TRACE_PATH, 0, "starts as UTF-16, but is not");
    write_file(TRACE_PATH, "a\0 \0001\0 \0003\0006\0\n\0", 14);
    assert_path_refused(TRACE_PATH, 0, "UTF-16 with no byte order mark");
}

static void named_fields_give_an_event_its_details(void **state)
{
    (void)state;
    trace_log trace = read_text("a 1 8\n"
                                "a 2 8 align=64 SITE=0x8001 owner=3,time=77\n"
                                "r 2 90 to=5 site=net.c:12\n"
                                "f 5 site=net.c:12\n");
    const trace_detail detail = trace_detail_of(&trace, 1);
    assert_int_equal(detail.alignment, 64);
    assert_int_equal(detail.site, 0x8001);
    assert_int_equal(detail.owner, 3);
    assert_int_equal(detail.time, 77);
    assert_null(trace_site_name(&trace, detail.site));
    assert_event(&trace.events[3], TRACE_FREE, 1, 90);
    assert_string_equal(trace_site_name(&trace, trace.sites[2]), "net.c:12");
    assert_int_equal(trace.sites[3], trace.sites[2]);
    trace_release(&trace);

    assert_refused("a 1 8 align=24\n", 1, "alignment `24` is not a power of two");
    assert_refused("a 1 8 owner=256\n", 1, "more than 255");
    assert_refused("a 1 8 site=1 site=2\n", 1, "given twice");
    assert_refused("a 1 8 size=2\n", 1, "field `size=2` is extra");
    assert_refused("a 1 8 to=2\n", 1, "only `r` takes to=");
    assert_refused("a 1 8\nr 1 8 align=8\n", 2, "only `a` takes align=");
    assert_refused("a 1 8\na 2 8\nr 1 8 to=2\n", 3, "realloc to ID 2, which is still live");
}

static void null_means_what_it_does_in_c(void **state)
{
    (void)state;
    trace_log trace = read_text("r 0x0 8 to=0x2000\nf 0x0\nf (nil)\na 0x00000000 500\n"
                                "r 0x2000 600 to=NULL\nr 0x2000 0 to=0x0\na (nil) 0xffffffff\n");
    assert_int_equal(trace.event_count, 6);
    assert_event(&trace.events[0], TRACE_ALLOC, 0, 8);
    assert_event(&trace.events[5], TRACE_FREE, 0, 8);
    assert_int_equal(trace.peak_live_bytes, 608);
    assert_caveat(&trace, TRACE_FAILED_REQUESTS, 2, 4);
    assert_caveat(&trace, TRACE_HOPELESS_REQUESTS, 1, 7);
    assert_caveat(&trace, TRACE_UNKNOWN_FREES, 0, 0);
    assert_caveat(&trace, TRACE_UNKNOWN_REALLOCS, 0, 0);
    trace_release(&trace);

    trace = read_text("a 0x0 8\na 0x100 8\nf 0x0\n"); // A counter.
    assert_event(&trace.events[2], TRACE_FREE, 0, 8);
    trace_release(&trace);
}

static void text_from_the_file_is_escaped_and_cut_short(void **state)
{
    (void)state;
    assert_refused("a 1 8\a%s\xff\n", 1, "`8\\x07%s\\xff`");

    char line[100] = "a 1 8";
    memset(line + 5, '\x7f', sizeof line - 6);
    assert_refused(line, 1, "\\x7f...` is not a whole number");
}

static void a_line_may_reach_its_limit_but_not_pass_it(void **state)
{
    (void)state;
    char line[TRACE_MAX_LINE_BYTES + 2];
    snprintf(line, sizeof line, "%*s", (int)TRACE_MAX_LINE_BYTES, "a 1 8");
    trace_log trace = read_text(line);
    assert_event(&trace.events[0], TRACE_ALLOC, 0, 8);
    trace_release(&trace);

    snprintf(line, sizeof line, "%*s", (int)TRACE_MAX_LINE_BYTES + 1, "a 1 8");
    assert_refused(line, 1, "longer than the limit of 16384 bytes");
}

static void a_file_past_its_limit_is_refused_unread(void **state)
{
    (void)state;
    write_trace("not an event\n");
    assert_int_equal(truncate(TRACE_PATH, (off_t)TRACE_MAX_FILE_BYTES + 1), 0);
    assert_path_refused(TRACE_PATH, 0, "larger than the limit of 2 GiB");
    assert_int_equal(unlink(TRACE_PATH), 0);
}

static void an_event_past_the_limit_is_refused(void **state)
{
    (void)state;
    trace_builder builder = {.trace.event_count = TRACE_MAX_EVENTS, .max_events = TRACE_MAX_EVENTS};
    const trace_record record = {.kind = TRACE_ALLOC};
    trace_error error;
    assert_false(trace_builder_add(&builder, &record, &error));
    assert_contains(error.cause, "limit of 50000000 events");
    trace_builder_finish(&builder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_save_or_type_a_trace_gives_the_same_events),
        cmocka_unit_test(an_event_keeps_its_line_and_its_id),
        cmocka_unit_test(sizes_run_from_zero_to_32_bits),
        cmocka_unit_test(live_blocks_never_share_a_slot_and_no_slot_is_spare),
        cmocka_unit_test(a_shipped_trace_has_the_peak_that_its_header_states),
        cmocka_unit_test(a_malformed_line_is_refused_with_its_cause),
        cmocka_unit_test(an_impossible_event_is_refused),
        cmocka_unit_test(a_capture_that_begins_mid_run_says_so),
        cmocka_unit_test(a_recording_may_move_fail_lose_and_restart),
        cmocka_unit_test(a_file_that_is_no_trace_is_refused),
        cmocka_unit_test(utf16_reads_as_utf8_does),
        cmocka_unit_test(named_fields_give_an_event_its_details),
        cmocka_unit_test(null_means_what_it_does_in_c),
        cmocka_unit_test(text_from_the_file_is_escaped_and_cut_short),
        cmocka_unit_test(a_line_may_reach_its_limit_but_not_pass_it),
        cmocka_unit_test(a_file_past_its_limit_is_refused_unread),
        cmocka_unit_test(an_event_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
