// What goes in comes out, by every way in and out.
#include "fixture.h"

#include <allot/heap.h>

#include <string.h>

ALLOT_RECORDER_DEFINE(smallest, 2);

static const allot_site here = {0x8001};

static void init_takes_the_stated_size_and_no_less(void **state)
{
    (void)state;
    const size_t least = ALLOT_RECORDER_BYTES(2);
    uint8_t *memory = fenced_memory(least + 4);
    assert_non_null(smallest_init());
    assert_null(allot_recorder_init(NULL, least));
    assert_null(allot_recorder_init(memory, least - 1));
    assert_null(allot_recorder_init(memory + 1, least));
    assert_null(allot_recorder_init(memory, ALLOT_RECORDER_MAX_BYTES + 1));
    assert_ptr_equal(allot_recorder_init(memory + 1, least + 3), memory + 4);
}

static void every_field_of_random_events_comes_back(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 5; seed++) {
        allot_recorder *recorder = start_recorder(2, write_to_wire);
        sent.takes_at_once = (size_t)seed * seed * seed;
        tell_random(recorder, seed, MAX_TOLD);
        assert_true(ticks > UINT32_MAX);
        assert_true(allot_recorder_flush(recorder));
        assert_as_told(read_bytes(sent.bytes, sent.count));
    }
}

static void the_ring_can_be_read_in_pieces_of_any_size(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(64, NULL);
    assert_false(allot_recorder_flush(recorder));
    for (uint32_t seed = 1; told_count < 2000;) {
        tell_numbered(recorder, random_below(&seed, 5));
        sent.count += allot_recorder_read(recorder, sent.bytes + sent.count, random_size(&seed, 9));
    }
    assert_as_told(read_back(recorder));
    assert_int_equal(allot_recorder_read(recorder, sent.bytes, WIRE_BYTES), 0);
}

static void the_stream_says_how_the_target_was_built(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(4, NULL);
    tell_numbered(recorder, 1);
    allot_recorder_configure(recorder, &(allot_recorder_options){.clock = read_ticks,
                                                                 .ticks_per_second = 1000,
                                                                 .heap = &sent,
                                                                 .heap_bytes = 5000});
    trace_log trace = read_back(recorder);
    assert_int_equal(trace.target.pointer_bytes, sizeof(void *));
    assert_int_equal(trace.target.alignment, ALLOT_ALIGNMENT);
    assert_int_equal(trace.target.check_level, ALLOT_CHECKS);
    assert_int_equal(trace.target.ticks_per_second, 1000);
    assert_int_equal(trace.target.heap_address, (uintptr_t)&sent);
    assert_int_equal(trace.target.heap_bytes, 5000);
    assert_as_told(trace);
}

static void a_clock_that_is_set_late_may_start_anywhere(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(2, NULL);
    allot_recorder_configure(recorder, &(allot_recorder_options){.clock = NULL});
    allot_recorder_note_alloc(recorder, address(0x1000), 10, here);
    allot_recorder_configure(recorder, &(allot_recorder_options){.clock = read_ticks});
    ticks = UINT32_MAX - 100;
    allot_recorder_note_alloc(recorder, address(0x2000), 10, here);
    ticks += 50;
    allot_recorder_note_alloc(recorder, address(0x3000), 10, here);

    trace_log trace = read_back(recorder);
    assert_int_equal(trace_detail_of(&trace, 2).time - trace_detail_of(&trace, 1).time, 50);
    trace_release(&trace);
}

static void assert_loss_adds_up(allot_recorder *recorder, trace_log *trace)
{
    assert_some_numbered(trace);
    assert_int_not_equal(allot_recorder_lost(recorder), 0);
    assert_int_equal(trace->caveats[TRACE_LOST_EVENTS].count, allot_recorder_lost(recorder));
    assert_int_equal(trace->event_count + allot_recorder_lost(recorder), told_count);
    trace_release(trace);
}

static size_t write_fails(void *context, const void *bytes, size_t count)
{
    return sent.takes_at_once == 0 ? SIZE_MAX : write_to_wire(context, bytes, count);
}

static void every_lost_event_is_counted_and_shows_in_the_stream(void **state)
{
    (void)state;
    for (uint32_t round = 1; round <= 30; round++) {
        uint32_t seed = round;
        allot_recorder *recorder = start_recorder(2 + round % 3, NULL);
        allot_recorder_configure(
            recorder, &(allot_recorder_options){.write = round % 5 < 2 ? write_fails : NULL,
                                                .keep_latest = round % 2 == 0});
        while (told_count < 3000) {
            sent.takes_at_once = random_below(&seed, 2) == 0 ? 0 : 100;
            tell_numbered(recorder, random_below(&seed, 200));
            sent.count +=
                allot_recorder_read(recorder, sent.bytes + sent.count, random_size(&seed, 11));
        }
        sent.takes_at_once = SIZE_MAX;
        trace_log trace = read_back(recorder);
        assert_loss_adds_up(recorder, &trace);
    }
}

static void a_dump_holds_the_first_events_or_the_latest(void **state)
{
    (void)state;
    for (int keep_latest = 0; keep_latest <= 1; keep_latest++) {
        allot_recorder *recorder = start_recorder(5, NULL);
        allot_recorder_configure(recorder, &(allot_recorder_options){.keep_latest = keep_latest});
        tell_numbered(recorder, 3);
        assert_as_told(read_bytes(recorder, ALLOT_RECORDER_BYTES(5)));

        tell_numbered(recorder, 997);
        trace_log trace = read_bytes(recorder, ALLOT_RECORDER_BYTES(5));
        assert_in_range(trace.event_count, 100, 150);
        assert_int_equal(trace.events[0].bytes, keep_latest ? 1000 - trace.event_count : 0);
        assert_loss_adds_up(recorder, &trace);

        trace_error error;
        assert_false(try_to_read(recorder, ALLOT_RECORDER_BYTES(4), &trace, &error));
        assert_non_null(strstr(error.cause, "the dump ends after"));
    }
}

static void the_latest_are_kept_though_the_wire_has_stopped(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(5, NULL);
    allot_recorder_configure(recorder,
                             &(allot_recorder_options){.write = write_fails, .keep_latest = true});
    tell_numbered(recorder, 100);
    sent.takes_at_once = 0;
    tell_numbered(recorder, 900);
    sent.takes_at_once = SIZE_MAX;
    trace_log trace = read_back(recorder);
    assert_int_equal(trace.events[trace.event_count - 1].bytes, 999);
    assert_loss_adds_up(recorder, &trace);
}

static size_t write_and_allocate(void *recorder, const void *bytes, size_t count)
{
    tell_numbered(recorder, 1);
    assert_false(allot_recorder_flush(recorder));
    return write_to_wire(NULL, bytes, count);
}

// The watched port traps if the write function is called under the lock.
static void a_write_function_may_allocate(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(3, NULL);
    allot_recorder_configure(
        recorder, &(allot_recorder_options){.write = write_and_allocate, .context = recorder});
    tell_numbered(recorder, 500);
    assert_true(allot_recorder_flush(recorder));
    assert_in_range(told_count, 510, 530);
    assert_as_told(read_back(recorder));
}

static void failures_are_recorded_and_leave_the_old_block_live(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(2, NULL);
    allot_recorder_note_alloc(recorder, address(0x1000), 10, here);
    const allot_recorder_realloc call = {0x1000, 0, 99999, here, allot_recorder_now(recorder)};
    allot_recorder_note_realloc(recorder, &call, NULL);
    allot_recorder_note_aligned_alloc(recorder, NULL, SIZE_MAX, SIZE_MAX, here);
    allot_recorder_note_free(recorder, NULL, here);
    allot_recorder_note_free(recorder, address(0x1000), here);

    trace_log trace = read_back(recorder);
    assert_int_equal(trace.event_count, 4);
    assert_true(trace.origins[1].failed_on_target);
    assert_int_equal(trace.events[1].bytes, 99999);
    assert_int_equal(trace.events[3].bytes, 10);
    assert_int_equal(trace.caveats[TRACE_HOPELESS_REQUESTS].count, 1);
    assert_int_equal(caveats_in(&trace), 2);
    trace_release(&trace);
}

static void a_recorded_allocator_notes_each_call_once(void **state)
{
    (void)state;
    allot_recorded_allocator recorded = {
        .recorder = start_recorder(2, NULL),
        .inner = allot_heap_as_allocator(fenced_heap(8192)),
    };
    const allot_allocator allocator = allot_recorded_as_allocator(&recorded);
    void *first = allot_alloc(allocator, 10);
    void *aligned = allot_aligned_alloc(allocator, 256, 20);
    void *grown = allot_realloc(allocator, first, 10, 3000);
    assert_true(allot_usable_size(allocator, grown) >= 3000);
    assert_true(allot_stats_of(allocator).used_bytes >= 3020);
    allot_free(allocator, aligned);

    trace_log trace = read_back(recorded.recorder);
    const void *blocks[] = {first, aligned, grown, aligned};
    static const trace_kind kinds[] = {TRACE_ALLOC, TRACE_ALLOC, TRACE_REALLOC, TRACE_FREE};
    assert_int_equal(trace.event_count, COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_int_equal(trace.events[i].kind, kinds[i]);
        assert_int_equal(trace.origins[i].id, (uintptr_t)blocks[i]);
        assert_int_equal(trace_detail_of(&trace, i).alignment, i == 1 ? 256 : 0);
        assert_int_not_equal(trace_detail_of(&trace, i).site, 0);
    }
    trace_release(&trace);
}

int test_stream(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(init_takes_the_stated_size_and_no_less),
        PROMISE(every_field_of_random_events_comes_back),
        PROMISE(the_ring_can_be_read_in_pieces_of_any_size),
        PROMISE(the_stream_says_how_the_target_was_built),
        PROMISE(a_clock_that_is_set_late_may_start_anywhere),
        PROMISE(every_lost_event_is_counted_and_shows_in_the_stream),
        PROMISE(a_dump_holds_the_first_events_or_the_latest),
        PROMISE(the_latest_are_kept_though_the_wire_has_stopped),
        PROMISE(a_write_function_may_allocate),
        PROMISE(failures_are_recorded_and_leave_the_old_block_live),
        PROMISE(a_recorded_allocator_notes_each_call_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
