// What a wire, a console and the years do to a recording.
#include "fixture.h"

#include "trace/chunk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void record_numbered(size_t count)
{
    allot_recorder *recorder = start_recorder(2, write_to_wire);
    tell_numbered(recorder, count);
    assert_true(allot_recorder_flush(recorder));
}

static void no_flipped_bit_passes_as_an_event_or_goes_unsaid(void **state)
{
    (void)state;
    record_numbered(65);
    for (size_t at = 0; at < sent.count; at++) {
        sent.bytes[at] ^= (uint8_t)(1U << at % 7);
        trace_log trace = read_bytes(sent.bytes, sent.count);
        sent.bytes[at] ^= (uint8_t)(1U << at % 7);
        assert_some_numbered(&trace);
        assert_in_range(trace.event_count, 65 - 30, 65);
        assert_int_not_equal(trace.caveats[TRACE_DAMAGED_BYTES].count, 0);
        assert_true(trace.event_count + trace.caveats[TRACE_LOST_EVENTS].count == 65 ||
                    trace.caveats[TRACE_CUT_SHORT].count == 1);
        trace_release(&trace);
    }
}

static void a_capture_may_begin_and_end_anywhere(void **state)
{
    (void)state;
    record_numbered(2000);
    for (size_t start = 50; start < 700; start += 13) {
        trace_log trace = read_bytes(sent.bytes + start, sent.count - start - 3);
        assert_some_numbered(&trace);
        assert_in_range(trace.event_count, 1850, 1999);
        assert_int_equal(trace.caveats[TRACE_LOST_EVENTS].count, trace.events[0].bytes);
        assert_int_equal(trace.caveats[TRACE_CUT_SHORT].count, 1);
        assert_int_equal(trace.target.pointer_bytes, sizeof(void *));
        trace_release(&trace);
    }
}

static size_t write_amid_chatter(void *context, const void *bytes, size_t count)
{
    static const char line[] = "AREC: 21 \xC2\xB0\x43\r\n";
    write_to_wire(context, line, sizeof line - 1);
    return write_to_wire(context, bytes, count);
}

static size_t write_with_returns(void *context, const void *bytes, size_t count)
{
    (void)count;
    if (*(const char *)bytes == '\n') {
        write_to_wire(context, "\r", 1);
    }
    return write_to_wire(context, bytes, 1);
}

static size_t write_twice(void *context, const void *bytes, size_t count)
{
    write_to_wire(context, bytes, count);
    return write_to_wire(context, bytes, count);
}

static size_t write_big_endian(void *context, const void *bytes, size_t count)
{
    const allot_word *words = bytes;
    for (size_t i = 0; i < count / 4; i++) {
        const uint32_t word = i == CHUNK_MAGIC ? words[i] : __builtin_bswap32(words[i]);
        write_to_wire(context, &word, sizeof word);
    }
    return count;
}

static void chatter_added_returns_repeats_and_byte_order_lose_nothing(void **state)
{
    (void)state;
    allot_recorder_write *const writes[] = {write_amid_chatter, write_with_returns, write_twice,
                                            write_big_endian};
    for (size_t i = 0; i < COUNT_OF(writes); i++) {
        allot_recorder *recorder = start_recorder(2, writes[i]);
        tell_random(recorder, 7, MAX_TOLD);
        assert_true(allot_recorder_flush(recorder));
        assert_as_told(read_bytes(sent.bytes, sent.count));
    }
}

static void a_recording_or_a_dump_is_found_after_any_amount_of_text(void **state)
{
    (void)state;
    for (size_t text_bytes = 60000; text_bytes < 200000; text_bytes += 5531) {
        allot_recorder *recorder = start_recorder(2, NULL);
        tell_numbered(recorder, 20);
        for (sent.count = 0; sent.count < text_bytes; sent.count++) {
            sent.bytes[sent.count] = (uint8_t) "booting\n"[sent.count % 8];
        }
        memcpy(sent.bytes + text_bytes, recorder, ALLOT_RECORDER_BYTES(2));
        assert_as_told(read_bytes(sent.bytes, text_bytes + ALLOT_RECORDER_BYTES(2)));
        assert_as_told(read_back(recorder));
    }
}

static void a_recording_is_found_after_any_amount_of_text_in_a_pipe(void **state)
{
    (void)state;
    record_numbered(100);
    FILE *saved = tmpfile();
    assert_non_null(saved);
    assert_int_equal(fwrite(sent.bytes, 1, sent.count, saved), sent.count);
    assert_int_equal(fflush(saved), 0);
    char text[80];
    snprintf(text, sizeof text, "echo a 1 8; yes booting | head -n 20000; cat /dev/fd/%d",
             fileno(saved));
    FILE *pipe = popen(text, "r"); // NOLINT(cert-env33-c): the command is a constant
    assert_non_null(pipe);
    snprintf(text, sizeof text, "/dev/fd/%d", fileno(pipe));

    trace_log trace;
    trace_error error;
    assert_true(trace_read(text, &trace, &error));
    assert_int_equal(trace.caveats[TRACE_CHATTER_LINES].count, 20001);
    assert_as_told(trace);
    assert_int_equal(pclose(pipe), 0);
    fclose(saved);
}

static void a_reset_of_the_target_frees_every_block(void **state)
{
    (void)state;
    record_numbered(100);
    memcpy(sent.bytes + sent.count, sent.bytes, sent.count);
    trace_log trace = read_bytes(sent.bytes, 2 * sent.count);
    assert_int_equal(trace.caveats[TRACE_RESTARTS].count, 1);
    assert_int_equal(caveats_in(&trace), 1);
    assert_int_equal(trace.slot_count, 100);
    assert_int_equal(trace.event_count, 300);
    trace_release(&trace);
}

static void a_later_version_is_refused_by_name(void **state)
{
    (void)state;
    uint32_t chunk[CHUNK_BODY] = {[CHUNK_SHAPE] = RECORDING_VERSION + 1};
    chunk_seal(chunk);
    trace_log trace;
    trace_error error;
    assert_false(try_to_read(chunk, sizeof chunk, &trace, &error));
    assert_non_null(strstr(error.cause, "version 2"));
}

static void a_recording_without_events_is_refused_with_the_likely_cause(void **state)
{
    (void)state;
    record_numbered(0);
    trace_log trace;
    trace_error error;
    assert_false(try_to_read(sent.bytes, sent.count, &trace, &error));
    assert_non_null(strstr(error.cause, "-fno-lto"));
}

static void print_event(FILE *out, const trace_log *trace, size_t i)
{
    const trace_detail detail = trace_detail_of(trace, i);
    fprintf(out, "%c %s %u site %llx owner %u alignment %u time %llu\n",
            "arf"[trace->events[i].kind], trace_format_id(&trace->origins[i]).text,
            (unsigned)trace->events[i].bytes, (unsigned long long)detail.site, detail.owner,
            (unsigned)detail.alignment, (unsigned long long)detail.time);
}

/// version-1.allot has every form of event and fact. Never change it.
static void version_1_reads_as_it_always_has(void **state)
{
    (void)state;
    trace_log trace;
    trace_error error;
    assert_true(trace_read(HERE "/version-1.allot", &trace, &error));
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; i < trace.event_count; i++) {
        print_event(out, &trace, i);
    }
    fclose(out);
    assert_string_equal(text, "a 0x20000010 24 site 8101 owner 1 alignment 0 time 100\n"
                              "a 0x20000030 8191 site 80f1 owner 255 alignment 0 time 100\n"
                              "f 0x20000010 24 site 8201 owner 2 alignment 0 time 107\n"
                              "r 0x20004000 40 site 8301 owner 2 alignment 0 time 50000\n"
                              "a 0x7f0000001000 70000 site 550000002000 owner 0 alignment 4096 "
                              "time 50000\n"
                              "f 0x20004000 40 site 0 owner 0 alignment 0 time 50000\n"
                              "a 0x20004000 8 site 8101 owner 3 alignment 0 time 50000\n"
                              "a 0x7f0000020000 64 site 8401 owner 3 alignment 0 time 50000\n");
    free(text);
    assert_int_equal(trace.caveats[TRACE_LOST_EVENTS].count, 5);
    assert_int_equal(trace.caveats[TRACE_HOPELESS_REQUESTS].count, 1);
    assert_int_equal(caveats_in(&trace), 6);
    assert_int_equal(trace.target.pointer_bytes, 8);
    assert_int_equal(trace.target.alignment, 16);
    assert_int_equal(trace.target.check_level, 1);
    assert_int_equal(trace.target.ticks_per_second, 1000);
    assert_int_equal(trace.target.heap_address, 0x20000000);
    assert_int_equal(trace.target.heap_bytes, 0x10000);
    assert_int_equal(trace.target.load_address, 0x550000000000);
    trace_release(&trace);
}

int test_damage(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(no_flipped_bit_passes_as_an_event_or_goes_unsaid),
        PROMISE(a_capture_may_begin_and_end_anywhere),
        PROMISE(chatter_added_returns_repeats_and_byte_order_lose_nothing),
        PROMISE(a_recording_or_a_dump_is_found_after_any_amount_of_text),
        PROMISE(a_recording_is_found_after_any_amount_of_text_in_a_pipe),
        PROMISE(a_reset_of_the_target_frees_every_block),
        PROMISE(a_later_version_is_refused_by_name),
        PROMISE(a_recording_without_events_is_refused_with_the_likely_cause),
        PROMISE(version_1_reads_as_it_always_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
