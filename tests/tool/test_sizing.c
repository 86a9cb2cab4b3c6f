/// Targets, `allot size` and `allot compare`.
#include "compare/comparison.h"
#include "traces.h"

#include <allot/arena.h>
#include <allot/list_heap.h>

#include <stdlib.h>
#include <string.h>

static const char cjson[] = SOURCE_DIR "/traces/cjson.trace";
static const char recording[] = SOURCE_DIR "/tests/recorder/version-1.allot";

enum {
    RANDOM_EVENTS = 400
};

static trace_log random_trace(uint32_t seed, bool with_alignments)
{
    static char text[RANDOM_EVENTS * 32];
    bool is_live[40] = {false};
    size_t length = 0;
    for (size_t i = 0; i < RANDOM_EVENTS; i++) {
        const uint32_t id = next_random(&seed, COUNT_OF(is_live));
        const uint32_t bytes = next_random(&seed, 16U << next_random(&seed, 8));
        const uint32_t choice = next_random(&seed, 4);
        char *const end = text + length;
        if (is_live[id]) {
            length += (size_t)sprintf(end, choice == 0 ? "r %u %u\n" : "f %u\n", id, bytes);
        } else {
            length += (size_t)sprintf(
                end, choice == 0 && with_alignments ? "a %u %u align=%u\n" : "a %u %u\n", id, bytes,
                1U << next_random(&seed, 10));
        }
        is_live[id] = !is_live[id] || choice == 0;
    }
    return read_text(text);
}

static allocator_setup setup_of(const allocator_kind *kind, uint32_t alignment)
{
    return (allocator_setup){.kind = kind, .target = {alignment, 1}};
}

static bool fits(const trace_log *trace, const allocator_setup *setup, size_t heap_bytes)
{
    return replay_once(trace, setup, heap_bytes).verdict == REPLAY_FITS;
}

static void note_offset(const replay_placement *placement, void *context)
{
    ((size_t *)context)[placement->event] = placement->offset;
}

static void each_alignment_rounds_as_its_target_does(void **state)
{
    (void)state;
    // The distance between two blocks of 9 bytes.
    static const struct {
        uint32_t alignment;
        size_t heap, heap_4, arena;
    } steps[] = {
        {4, 16, 20, 12}, {8, 16, 24, 16}, {16, 16, 32, 16}, {32, 32, 64, 32}, {64, 64, 128, 64}};
    trace_log trace = read_text("a 1 9\na 2 9\n");
    size_t offsets[2];
    replayer runner = {.observe = note_offset, .context = offsets};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const allocator_kind *const kinds[] = {&heap_kind, &heap_4_kind, &arena_kind};
        const size_t expected[] = {steps[i].heap, steps[i].heap_4, steps[i].arena};
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            const allocator_setup setup = setup_of(kinds[k], steps[i].alignment);
            assert_int_equal(replayer_run(&runner, &trace, &setup, 4096, NULL), REPLAY_SERVED);
            assert_int_equal(offsets[1] - offsets[0], expected[k]);
            assert_int_equal(offsets[0] % steps[i].alignment, 0);
        }
    }
    replayer_release(&runner);
    trace_release(&trace);
}

/// Runs the trace on the ordinary, checked library.
static void assert_placed_as(allot_allocator library, const unsigned char *memory,
                             const trace_log *trace, const size_t *offsets)
{
    unsigned char *blocks[RANDOM_EVENTS] = {NULL};
    uint32_t sizes[RANDOM_EVENTS] = {0};
    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        const uint32_t named = trace_detail_of(trace, i).alignment;
        if (event.kind != TRACE_FREE) {
            blocks[event.slot] = allot_aligned_realloc(
                library, blocks[event.slot], sizes[event.slot], named < 8 ? 8 : named, event.bytes);
            sizes[event.slot] = event.bytes;
        }
        assert_int_equal(blocks[event.slot] - memory, offsets[i]);
        if (event.kind == TRACE_FREE) {
            allot_free(library, blocks[event.slot]);
            blocks[event.slot] = NULL;
        }
    }
}

static void a_replay_gives_the_library_s_own_addresses(void **state)
{
    (void)state;
    enum {
        BYTES = 200000
    };
    _Alignas(512) static unsigned char memory[BYTES + 512];
    size_t offsets[RANDOM_EVENTS];
    replayer runner = {.observe = note_offset, .context = offsets};
    for (uint32_t seed = 0; seed < 12; seed++) {
        trace_log trace = random_trace(seed, true);
        const allocator_kind *const kinds[] = {&heap_kind, &slab_kind, &arena_kind};
        allocator_setup setup = setup_of(kinds[seed % 3], 8);
        setup.address = 0x20000000U + 37 * seed;
        assert_int_equal(replayer_run(&runner, &trace, &setup, BYTES, NULL), REPLAY_SERVED);

        unsigned char *const start = memory + setup.address % 512;
        allot_allocator library = allot_arena_as_allocator(allot_arena_init(start, BYTES));
        if (setup.kind != &arena_kind) {
            allot_heap *const heap = allot_heap_init(start, BYTES);
            library = setup.kind == &heap_kind ? allot_heap_as_allocator(heap)
                                               : allot_slab_as_allocator(allot_slab_init(heap));
        }
        assert_placed_as(library, start, &trace, offsets);
        trace_release(&trace);
    }
    replayer_release(&runner);
}

static void the_heap_s_short_cut_changes_no_result(void **state)
{
    (void)state;
    size_t offsets[RANDOM_EVENTS];
    replayer watched = {.observe = note_offset, .context = offsets}; // Takes no short cut.
    size_t refusals = 0;
    for (uint32_t seed = 0; seed < 50; seed++) {
        trace_log trace = random_trace(seed, false);
        const allocator_setup setup = setup_of(&heap_kind, 4U << seed % 5);
        const size_t bytes = trace.peak_live_bytes * (100 + 2 * seed) / 100;
        replay_result slow;
        refusals += replayer_run(&watched, &trace, &setup, bytes, &slow) == REPLAY_REFUSED;
        const replay_result fast = replay_once(&trace, &setup, bytes);
        assert_int_equal(fast.verdict, slow.verdict);
        assert_int_equal(fast.event, slow.event);
        assert_int_equal(fast.lowest_free_bytes, slow.lowest_free_bytes);
        assert_memory_equal(&fast.snapshot, &slow.snapshot, sizeof fast.snapshot);
        assert_int_equal(fast.snapshot.merged_hole_bytes + 4, fast.snapshot.free_bytes);
        trace_release(&trace);
    }
    assert_in_range(refusals, 5, 45);
    replayer_release(&watched);
}

static void guards_cost_16_bytes_a_block_and_hold_freed_blocks_back(void **state)
{
    (void)state;
    // The peak lies between the free and the alloc that would take the freed block again.
    trace_log trace = read_text("a 1 20\na 2 20\nf 1\na 3 500\nf 3\na 4 20\n");
    size_t offsets[6];
    replayer runner = {.observe = note_offset, .context = offsets};
    const allocator_setup setup = {.kind = &heap_kind, .target = {8, 2}};
    replay_result result;
    assert_int_equal(replayer_run(&runner, &trace, &setup, 4096, &result), REPLAY_SERVED);
    assert_int_equal(offsets[1] - offsets[0], 24 + 16);
    assert_int_equal(offsets[5] - offsets[3], 504 + 16);
    assert_int_equal(result.snapshot.used_bytes, 24 + 504 + 2 * 16);
    replayer_release(&runner);
    trace_release(&trace);
}

static void a_hole_that_is_too_small_to_align_in_is_named_so(void **state)
{
    (void)state;
    write_trace("a 1 7000\na 2 500 align=1024\n");
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap", "8K"), 1, "Unaligned: the");
}

static void both_sizes_serve_every_trace_and_a_little_less_does_not(void **state)
{
    (void)state;
    replayer runner = {0};
    for (uint32_t seed = 0; seed < 35; seed++) {
        trace_log traces[] = {random_trace(seed, true), random_trace(seed + 100, false)};
        allocator_setup setup = setup_of(allocator_kinds[seed % 7], 4U << seed % 5);
        setup.target.checks = seed % 3;
        allocator_choose_unit(&setup, traces, 2);
        const trace_group group = {traces, 2};
        const size_advice advice =
            sizing_advise(&runner, group, &setup, sizing_smallest(&runner, group, &setup), 2);
        const size_t smallest = advice.smallest.heap_bytes;
        assert_int_equal(advice.smallest.status, REPLAY_SERVED);
        assert_true(advice.recommended_bytes * 100 >= smallest * 102);

        const size_t step = engine_step_bytes(setup.target);
        size_t less = smallest - step;
        while (sizing_is_enough(&runner, group, &setup, less)) {
            less -= step;
        }
        assert_true(smallest - less <= step + smallest / 1000);
        for (size_t i = 0; i < 2; i++) {
            assert_true(fits(&traces[i], &setup, smallest));
            assert_true(fits(&traces[i], &setup, advice.recommended_bytes));
            trace_release(&traces[i]);
        }
        free(advice.results);
    }
    replayer_release(&runner);
}

static void a_roomier_size_that_fails_is_not_recommended(void **state)
{
    (void)state;
    replayer runner = {0};
    const allocator_setup setup = setup_of(&heap_kind, 8);
    size_t passed_over = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        trace_log trace = random_trace(seed, false);
        const trace_group group = {&trace, 1};
        const size_advice advice =
            sizing_advise(&runner, group, &setup, sizing_smallest(&runner, group, &setup), 3);
        assert_true(fits(&trace, &setup, advice.recommended_bytes));
        passed_over += advice.recommended_bytes < 16384 &&
                       advice.recommended_bytes > advice.smallest.heap_bytes * 103 / 100 + 65;
        free(advice.results);
        trace_release(&trace);
    }
    assert_true(passed_over > 0);
    replayer_release(&runner);
}

static void size_agrees_with_the_recorded_ram_of_freertos_s_own_heap_4(void **state)
{
    (void)state;
    // bench/peers.tsv has 28,028, of which 36 are static variables.
    const outcome result = RUN(ALLOT_TOOL, "size", cjson, "--allocator=heap_4", "--json");
    assert_answer(result, 0, "{\n  \"heap_bytes\": 27992,\n  \"recommended_bytes\": 31744,");
}

static void size_gives_the_line_to_paste_and_says_what_it_holds_for(void **state)
{
    (void)state;
    write_file("small.trace", "a 1 8\n", 6);
    write_trace("f 9\na 1 5000\n");
    const outcome result = RUN(ALLOT_TOOL, "size", "small.trace", TRACE_PATH, "--margin=50%");
    assert_answer(result, 0, "2 traces need a heap of 5,360 bytes");
    assert_contains(result.out, "#define configTOTAL_HEAP_SIZE 8064\n");
    assert_contains(result.out, "input.trace, which decides");
    assert_contains(result.out, "these traces only");
    assert_contains(result.out, "Begins mid-run");
    assert_answer(RUN(ALLOT_TOOL, "size", "small.trace"), 0, "needs a heap of 256 bytes");
}

static void a_trace_that_no_heap_serves_gets_the_request_named(void **state)
{
    (void)state;
    write_trace("a 1 8\n\na 2 4000000000\n");
    assert_answer(RUN(ALLOT_TOOL, "size", TRACE_PATH), 1, "4,000,000,000 bytes at line 3 fails");
    assert_answer(RUN(ALLOT_TOOL, "size", TRACE_PATH, "--json"), 1, "\"heap_bytes\": null");
}

static void the_target_is_the_option_s_or_else_the_recording_s(void **state)
{
    (void)state;
    const outcome recorded = RUN(ALLOT_TOOL, "size", recording);
    assert_answer(recorded, 0, "ALLOT_ALIGNMENT=16, ALLOT_CHECKS=1");
    assert_contains(recorded.out, "at 0x20000000.");
    const outcome given =
        RUN(ALLOT_TOOL, "size", recording, "--alignment=4", "--checks=0", "--address=0x1004");
    assert_answer(given, 0, "ALLOT_ALIGNMENT=4, ALLOT_CHECKS=0");
    assert_contains(given.out, "at 0x1004.");
}

static void bad_options_are_refused_with_their_cause(void **state)
{
    (void)state;
    assert_error(RUN(ALLOT_TOOL, "size"), "at least one TRACE");
    assert_error(RUN(ALLOT_TOOL, "size", cjson, "--alignment=12"), "`12` is not 4, 8, 16");
    assert_error(RUN(ALLOT_TOOL, "size", cjson, "--checks=3"), "--checks `3` is not");
    assert_error(RUN(ALLOT_TOOL, "size", cjson, "--address=20000000"), "such as 0x");
    assert_error(RUN(ALLOT_TOOL, "size", cjson, "--margin=1.5"), "whole percentage");
    assert_error(RUN(ALLOT_TOOL, "size", cjson, "absent"), "absent: No such file");
    assert_error(RUN(ALLOT_TOOL, "compare", cjson, cjson), "one TRACE, but got 2");
}

static void compare(const char *text, engine_target target, comparison *result)
{
    trace_log trace = read_text(text);
    replayer runner = {0};
    const allocator_setup setup = {.kind = &heap_kind, .target = target};
    comparison_run(&runner, &trace, &setup, result);
    replayer_release(&runner);
    trace_release(&trace);
}

static void waste_is_split_into_headers_padding_and_holes(void **state)
{
    (void)state;
    comparison result;
    compare("a 1 104\na 2 21\nf 1\na 3 1001\n", ENGINE_DEFAULT_TARGET, &result);
    const comparison_row *const heap_4 = &result.rows[ALLOCATOR_HEAP_4];
    assert_int_equal(heap_4->header_bytes, 2 * 8 + 8); // With the end marker.
    assert_int_equal(heap_4->padding_bytes, 3 + 7);
    assert_int_equal(heap_4->hole_bytes, 112);
    assert_int_equal(heap_4->longest_search, 2);
    assert_int_equal(result.rows[ALLOCATOR_HEAP].padding_bytes, 7 + 3);
    assert_int_equal(result.rows[ALLOCATOR_ARENA].hole_bytes, 104);
    assert_int_equal(result.rows[ALLOCATOR_POOL].padding_bytes, 2 * 1008 - 1022);
    for (const comparison_row *row = result.rows; row != result.rows + COMPARISON_ROWS; row++) {
        assert_int_equal(row->status, REPLAY_SERVED);
        assert_in_range(row->header_bytes, 1, row->ram_bytes);
        assert_int_equal(1022 + row->header_bytes + row->padding_bytes + row->hole_bytes,
                         row->ram_bytes);
    }
}

static void guards_count_as_headers(void **state)
{
    (void)state;
    comparison result;
    compare("a 1 104\na 2 21\nf 1\na 3 1001\n", (engine_target){4, 2}, &result);
    assert_int_equal(result.rows[ALLOCATOR_HEAP].padding_bytes, 7 + 3);
    assert_int_equal(result.rows[ALLOCATOR_POOL].padding_bytes, 2 * 1008 - 1022);
    assert_int_equal(result.rows[ALLOCATOR_ARENA].padding_bytes, 3 + 7);
    assert_int_equal(result.rows[ALLOCATOR_ARENA].hole_bytes, 104 + 16);
}

static void under_guards_too_the_largest_request_is_exact(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 10; i++) {
        const allocator_setup setup = {i < 5 ? &heap_kind : &arena_kind,
                                       .target = {4U << i % 5, 2}};
        trace_log trace = read_text("a 1 1501\na 2 3\nf 1\na 3 9000\n");
        const replay_result result = replay_once(&trace, &setup, 8192);
        trace.events[3].bytes = (uint32_t)result.snapshot.largest_request_bytes;
        assert_true(fits(&trace, &setup, 8192));
        trace.events[3].bytes++;
        assert_false(fits(&trace, &setup, 8192));
        trace_release(&trace);
    }
}

static void a_list_is_measured_however_long_it_searches(void **state)
{
    (void)state;
    enum {
        HOLES = 12000
    };
    static char text[HOLES * 40];
    size_t length = 0;
    for (unsigned i = 0; i < 3 * HOLES; i++) {
        length += (size_t)(i < 2 * HOLES ? sprintf(text + length, "a %u 8\n", i)
                                         : sprintf(text + length, "f %u\n", 2 * (i - 2 * HOLES)));
    }
    write_trace(text);
    const outcome result = RUN(ALLOT_TOOL, "compare", TRACE_PATH);
    assert_answer(result, 0, "11,999 holes\n  best-fit");
    assert_contains(result.out, "suits this trace better still");
}

/// Swells and drains twice. Few blocks are resized, aligned or empty.
static trace_log long_trace(uint32_t seed, uint32_t events, uint32_t ids)
{
    char *const text = malloc((size_t)events * 32);
    bool *const is_live = calloc(ids, sizeof *is_live);
    size_t length = 0;
    for (uint32_t written = 0; written < events;) {
        const uint32_t id = next_random(&seed, ids);
        const uint32_t bytes = next_random(&seed, 16U << next_random(&seed, 6));
        const uint32_t choice = next_random(&seed, 16);
        if (is_live[id] != (written / (events / 4) % 2 != 0) && choice > 2) {
            continue;
        }
        char *const end = text + length;
        length +=
            (size_t)(is_live[id] ? sprintf(end, choice == 0 ? "r %u %u\n" : "f %u\n", id, bytes)
                                 : sprintf(end, "a %u %u align=%u\n", id, bytes,
                                           choice < 2 ? 32U << 2 * choice : 1U));
        is_live[id] = !is_live[id] || choice == 0;
        written++;
    }
    const trace_log trace = read_text(text);
    free(text);
    free(is_live);
    return trace;
}

typedef struct list_replay {
    unsigned char *memory;
    opened_allocator list;
    engine_run run;
} list_replay;

static list_replay begin_on_list(const trace_log *trace, const allocator_setup *setup, size_t bytes,
                                 hole_index *index)
{
    unsigned char *const memory = aligned_alloc(256, ALLOT_ROUND_UP(bytes + 256, 256));
    return (list_replay){
        memory,
        allocator_build(setup)->open(setup, (engine_memory){memory + 256, bytes}),
        {trace, calloc(trace->slot_count, sizeof(held_block)), .index = index},
    };
}

static size_t last_search(const list_replay *replay)
{
    return allot_list_heap_search_lengths((allot_list_heap *)replay->list.calls.self).last;
}

static void indexed_holes_give_what_the_list_heap_s_own_search_does(void **state)
{
    (void)state;
    hole_index index = {0};
    size_t refusals = 0;
    for (uint32_t seed = 0; seed < 6; seed++) {
        trace_log trace = long_trace(seed, 24000, 5000);
        const allocator_setup setup =
            setup_of(seed % 2 ? &heap_4_kind : &best_fit_kind, 4U << seed % 3);
        const size_t bytes = trace.peak_live_bytes * 2;
        list_replay both[] = {begin_on_list(&trace, &setup, bytes, NULL),
                              begin_on_list(&trace, &setup, bytes, &index)};
        trace.events[trace.event_count - 1] =
            (trace_event){TRACE_ALLOC, 0, (uint32_t)bytes / 8 * 7};
        for (size_t i = 0; i < trace.event_count; i++) {
            const size_t reached = both[0].list.run(both[0].list.calls, &both[0].run, i, i + 1);
            assert_int_equal(both[1].list.run(both[1].list.calls, &both[1].run, i, i + 1), reached);
            const size_t slot = trace.events[i].slot;
            assert_int_equal(both[1].run.blocks[slot].distance, both[0].run.blocks[slot].distance);
            assert_int_equal(last_search(&both[1]), last_search(&both[0]));
            refusals += reached == i;
        }
        assert_true(both[1].run.is_indexed);
        assert_in_range(index.by_address.levels, 3, 5);
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            free(both[i].memory);
            free(both[i].run.blocks);
        }
        trace_release(&trace);
    }
    assert_int_equal(refusals, 6);
    hole_index_release(&index);
}

/// Each leaves a hole that would hold the next, but for its alignment.
static void alignment_lengthens_a_list_s_search_and_widens_a_bitmap_s_unit(void **state)
{
    (void)state;
    enum {
        BLOCKS = 40000
    };
    static char text[BLOCKS * 24];
    size_t length = 0;
    for (unsigned i = 0; i < BLOCKS; i++) {
        length += (size_t)sprintf(text + length, "a %u 8 align=64\n", i);
    }
    trace_log trace = read_text(text);
    const allocator_setup setup = setup_of(&heap_4_kind, 8);
    const replay_result result = replay_once(&trace, &setup, (size_t)BLOCKS * 80);
    assert_int_equal(result.longest_search, BLOCKS);

    allocator_setup bitmap = setup_of(&bitmap_kind, 8);
    allocator_choose_unit(&bitmap, &trace, 1);
    assert_int_equal(bitmap.unit_bytes, 64);
    trace_release(&trace);
}

static void a_size_found_from_a_guess_serves_and_a_little_less_does_not(void **state)
{
    (void)state;
    trace_log trace = long_trace(1, 100000, 500);
    replayer runner = {0};
    const allocator_kind *const kinds[] = {&heap_4_kind, &arena_kind, &pool_kind};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        allocator_setup setup = setup_of(kinds[i], 8);
        allocator_choose_unit(&setup, &trace, 1);
        const size_t bytes = sizing_smallest(&runner, (trace_group){&trace, 1}, &setup).heap_bytes;
        assert_true(fits(&trace, &setup, bytes));
        assert_false(fits(&trace, &setup, bytes - bytes / 1000 - 8));
    }
    replayer_release(&runner);
    trace_release(&trace);
}

static void compare_marks_what_cannot_serve_and_ends_with_advice(void **state)
{
    (void)state;
    write_trace("a 1 8\na 2 8\na 3 8\na 4 8\na 5 300000000\nf 9\n");
    const outcome text = RUN(ALLOT_TOOL, "compare", TRACE_PATH);
    assert_answer(text, 0, "pool: cannot serve this trace");
    assert_contains(strstr(text.out, "About input.trace"), "\nAllot's heap needs 300,");

    write_trace("a 1 4000000000\n");
    const outcome json = RUN(ALLOT_TOOL, "compare", TRACE_PATH, "--json");
    assert_answer(json, 1, "\"outcome\": \"cannot_serve\"");
    assert_null(strstr(json.out, "\"fits\""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_alignment_rounds_as_its_target_does),
        cmocka_unit_test(a_replay_gives_the_library_s_own_addresses),
        cmocka_unit_test(the_heap_s_short_cut_changes_no_result),
        cmocka_unit_test(guards_cost_16_bytes_a_block_and_hold_freed_blocks_back),
        cmocka_unit_test(a_hole_that_is_too_small_to_align_in_is_named_so),
        cmocka_unit_test(both_sizes_serve_every_trace_and_a_little_less_does_not),
        cmocka_unit_test(a_roomier_size_that_fails_is_not_recommended),
        cmocka_unit_test(size_agrees_with_the_recorded_ram_of_freertos_s_own_heap_4),
        cmocka_unit_test(size_gives_the_line_to_paste_and_says_what_it_holds_for),
        cmocka_unit_test(a_trace_that_no_heap_serves_gets_the_request_named),
        cmocka_unit_test(the_target_is_the_option_s_or_else_the_recording_s),
        cmocka_unit_test(bad_options_are_refused_with_their_cause),
        cmocka_unit_test(waste_is_split_into_headers_padding_and_holes),
        cmocka_unit_test(guards_count_as_headers),
        cmocka_unit_test(under_guards_too_the_largest_request_is_exact),
        cmocka_unit_test(a_list_is_measured_however_long_it_searches),
        cmocka_unit_test(indexed_holes_give_what_the_list_heap_s_own_search_does),
        cmocka_unit_test(alignment_lengthens_a_list_s_search_and_widens_a_bitmap_s_unit),
        cmocka_unit_test(a_size_found_from_a_guess_serves_and_a_little_less_does_not),
        cmocka_unit_test(compare_marks_what_cannot_serve_and_ends_with_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
