/// The experiments' figures, and the claims that their commentary makes.
#include "lab/map.h"
#include "support.h"

#include <string.h>

enum {
    HEAP_4,
    ALLOT
};

static lab_result result;

static int release_result(void **state)
{
    (void)state;
    lab_release(&result);
    return 0;
}

static void run_experiment(const char *name)
{
    lab_release(&result);
    assert_true(lab_run(lab_experiment_named(name), &result));
}

/// `number` is as printed: from 1.
static const lab_step *step_of(size_t lane, size_t number)
{
    assert_in_range(number, 1, result.script->call_count);
    return &result.lanes[lane].steps[number - 1];
}

static void assert_map_starts(size_t lane, size_t number, const char *start)
{
    lab_map map = lab_draw_map(&result.lanes[lane], step_of(lane, number), lab_map_scale(&result));
    map.text[strlen(start)] = '\0';
    assert_string_equal(map.text, start);
}

static void heap_4_gives_the_pointers_and_size_words_seen_on_the_real_kernel(void **state)
{
    (void)state;
    static const uint32_t seen[][2] = {
        {8, 0x80000028},  {48, 0x80000048}, {120, 0x80000028}, {160, 0x80000010},
        {48, 0x00000048}, {48, 0x80000048}, {48, 0x00000048},  {48, 0x80000030},
    };
    run_experiment("heap_4");
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        assert_int_equal(step_of(HEAP_4, i + 1)->address, seen[i][0]);
        assert_int_equal(step_of(HEAP_4, i + 1)->header.word, seen[i][1]);
    }
    assert_int_equal(step_of(HEAP_4, 5)->header.link, 168);
    assert_int_equal(step_of(HEAP_4, 6)->holes.count, 1);
    assert_int_equal(step_of(HEAP_4, 8)->holes.extents[0].bytes, 24);
    assert_map_starts(HEAP_4, 8, "AaaaaFfffff...CccccDd.");
    assert_int_equal(step_of(ALLOT, 4)->header.bytes, 8);
    assert_map_starts(ALLOT, 6, "AaaaaEeeeeee..CccccD.");
}

static void a_request_fails_with_twice_its_size_free_until_holes_merge(void **state)
{
    (void)state;
    run_experiment("fragmentation");
    for (size_t lane = HEAP_4; lane <= ALLOT; lane++) {
        assert_int_equal(step_of(lane, 10)->outcome, LAB_FAILED);
        assert_int_equal(step_of(lane, 10)->free_bytes, 264);
        assert_int_equal(step_of(lane, 12)->outcome, LAB_DONE);
    }
}

static void the_same_request_searches_every_hole(void **state)
{
    (void)state;
    run_experiment("search");
    assert_int_equal(step_of(HEAP_4, 17)->searched, 1);
    assert_int_equal(step_of(HEAP_4, 22)->searched, 4);
    assert_int_equal(step_of(HEAP_4, 29)->searched, 9);
    assert_int_equal(step_of(HEAP_4, 29)->address, step_of(HEAP_4, 17)->address);
    assert_int_equal(step_of(HEAP_4, 30)->searched, 8);
}

static void only_first_fit_fails_the_last_request(void **state)
{
    (void)state;
    run_experiment("best-fit");
    assert_int_equal(step_of(0, 8)->outcome, LAB_FAILED);
    assert_int_equal(step_of(1, 8)->outcome, LAB_DONE);
    assert_int_equal(step_of(2, 8)->outcome, LAB_DONE);
}

static void bump_allocation_loses_bytes_to_alignment_and_reuses_none(void **state)
{
    (void)state;
    static const size_t lost[] = {0, 7, 6, 5, 4, 3, 2, 1};
    run_experiment("heap_1");
    assert_int_equal(result.table.row_count, COUNT_OF(lost));
    for (size_t offset = 0; offset < COUNT_OF(lost); offset++) {
        assert_int_equal(result.table.rows[offset].lost_bytes, lost[offset]);
    }
    assert_string_equal(result.table.rows[3].map, "   -----aaaaaaaa");
    assert_int_equal(step_of(0, 2)->address, 8);
    assert_int_equal(step_of(0, 4)->outcome, LAB_IGNORED);
    assert_int_equal(step_of(0, 5)->address, 56);
}

static void the_order_of_members_makes_a_struct_8_or_12_bytes(void **state)
{
    (void)state;
    run_experiment("padding");
    assert_string_equal(result.table.rows[0].map, "c-ssiiii");
    assert_string_equal(result.table.rows[1].map, "c---iiiiss--");
    assert_int_equal(result.table.rows[0].bytes, result.script->calls[0].bytes);
    assert_int_equal(result.table.rows[1].bytes, result.script->calls[1].bytes);
    assert_int_equal(step_of(HEAP_4, 2)->header.bytes, 24);
    assert_int_equal(step_of(ALLOT, 2)->header.bytes, 16);
}

static void assert_contrast(size_t number, lab_outcome on_heap_4, allot_fault on_allot)
{
    assert_int_equal(step_of(HEAP_4, number)->outcome, on_heap_4);
    assert_int_equal(step_of(ALLOT, number)->fault, on_allot);
}

static void heap_4_ignores_the_bad_frees_that_allot_reports(void **state)
{
    (void)state;
    run_experiment("interior-free");
    assert_contrast(3, LAB_IGNORED, ALLOT_FAULT_MISALIGNED_POINTER);
    run_experiment("double-free");
    assert_contrast(4, LAB_IGNORED, ALLOT_FAULT_DOUBLE_FREE);
    assert_contrast(6, LAB_DONE, ALLOT_FAULT_NONE);
    assert_map_starts(ALLOT, 6, "!!!!!Bbbbb.");
}

static void an_underrun_makes_heap_4_hand_out_a_live_block(void **state)
{
    (void)state;
    run_experiment("underrun");
    assert_true(step_of(ALLOT, 4)->fails_check);
    assert_contrast(5, LAB_DONE, ALLOT_FAULT_BAD_HEADER);
    assert_map_starts(HEAP_4, 6, "Ddddd!!!!!Ccccc.");
    assert_map_starts(ALLOT, 6, "AaaaaBbbbbCccccDdddddddd.");
}

static void an_overrun_makes_heap_4_leak_and_then_crash(void **state)
{
    (void)state;
    run_experiment("overrun");
    assert_false(step_of(ALLOT, 6)->fails_check);
    assert_contrast(8, LAB_IGNORED, ALLOT_FAULT_BAD_HEADER);
    assert_true(step_of(HEAP_4, 10)->holes.is_broken);
    assert_contrast(11, LAB_CRASHED, ALLOT_FAULT_NONE);
    assert_contrast(13, LAB_SKIPPED, ALLOT_FAULT_DAMAGE);
}

static void a_leak_ends_in_a_recorded_failure(void **state)
{
    (void)state;
    run_experiment("leak");
    assert_int_equal(step_of(HEAP_4, 5)->outcome, LAB_FAILED);
    assert_int_equal(step_of(ALLOT, 5)->last_failure.bytes, 100);
}

static void a_free_list_that_loops_hangs_only_the_experiment(void **state)
{
    (void)state;
    // The link of the hole at +40 is made to lead to that hole.
    const lab_call calls[] = {
        {.block = 0, .bytes = 32},
        {.block = 1, .bytes = 32},
        {.block = 2, .bytes = 32},
        {.action = LAB_FREE, .block = 1},
        {.action = LAB_WRITE, .index = 8, .word = ALLOT_LIST_HEAP_STATE_BYTES + 40},
        {.block = 3, .bytes = 100},
    };
    const lab_script script = {.kinds = {&heap_4_kind},
                               .array_bytes = 512,
                               .has_misuse = true,
                               .calls = calls,
                               .call_count = COUNT_OF(calls)};
    lab_release(&result);
    assert_true(lab_run(&script, &result));
    assert_true(step_of(HEAP_4, 5)->holes.is_broken);
    assert_int_equal(step_of(HEAP_4, 6)->outcome, LAB_HUNG);
}

static void assert_fits_the_terminal(const char *text)
{
    for (; *text != '\0'; text += strcspn(text, "\n") + 1) {
        assert_in_range(strcspn(text, "\n"), 0, 100);
    }
}

static void every_listed_experiment_runs_and_fits_100_columns(void **state)
{
    (void)state;
    const outcome list = RUN(ALLOT_TOOL, "lab");
    for (const lab_script *script = lab_experiments; script->name != NULL; script++) {
        assert_answer(list, 0, script->name);
        const outcome run = RUN(ALLOT_TOOL, "lab", script->name);
        assert_answer(run, 0, script->summary);
        assert_in_range(strlen(run.out), 1, sizeof run.out - 2);
        assert_fits_the_terminal(run.out);
    }
    assert_answer(RUN(ALLOT_TOOL, "lab", "--json"), 0, "\"name\": \"overrun\"");
    assert_answer(RUN(ALLOT_TOOL, "lab", "overrun", "--json"), 0, "\"outcome\": \"done\"");
    assert_answer(RUN(ALLOT_TOOL, "lab", "--help"), 0, "Example:\n  allot lab ");
}

static void a_step_shows_call_address_header_list_and_map(void **state)
{
    (void)state;
    assert_answer(RUN(ALLOT_TOOL, "lab", "heap_4"), 0,
                  " 5. free(b)\n"
                  "    heap_4    frees +48       header at +40: link +168, size 0x00000048 (free, "
                  "72 bytes)\n"
                  "              searched 0      free list: 72 at +40 -> 336 at +168 -> end (408 "
                  "in all)\n"
                  "              Aaaaa.........CccccDd.");
    assert_answer(RUN(ALLOT_TOOL, "lab", "double-free"), 0, "REPORTS ALLOT_FAULT_DOUBLE_FREE");
}

static void a_file_runs_on_both_heaps_and_exits_1_if_either_fails(void **state)
{
    (void)state;
    write_trace("# mine\na 0x10 150\nr 0x10 160\nf 0x10\n");
    assert_answer(RUN(ALLOT_TOOL, "lab", TRACE_PATH), 0, "realloc(a, 160)    // line 3, ID 0x10");

    json_t *root = json_of(RUN(ALLOT_TOOL, "lab", TRACE_PATH, "--heap", "256", "--json"), 1);
    const json_t *steps = json_object_get(root, "steps");
    const json_t *grow = json_array_get(steps, 1);
    assert_string_equal(string_at(json_object_get(grow, "heap_4"), "outcome"), "failed");
    assert_int_equal(integer_at(json_object_get(grow, "heap"), "offset"), 4);
    assert_int_equal(integer_at(json_object_get(json_array_get(steps, 2), "heap_4"), "offset"), 8);
    json_decref(root);
}

static outcome run_allocs(size_t count, const char *heap_size)
{
    FILE *file = fopen(TRACE_PATH, "w");
    assert_non_null(file);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "a %zu 9\n", i);
    }
    fclose(file);
    return RUN(ALLOT_TOOL, "lab", TRACE_PATH, "--heap", heap_size);
}

static void a_file_may_go_up_to_the_limits_and_no_further(void **state)
{
    (void)state;
    assert_answer(run_allocs(LAB_MAX_CALLS, "256M"), 0, "a = malloc(9)");
    assert_answer(run_allocs(1, "1023"), 0, "in a heap_4 array of 1,023");
    assert_error(run_allocs(LAB_MAX_CALLS + 1, "8K"), ":201: more than the limit of 200 events");
    assert_error(run_allocs(1, "255"), "out of range");
    assert_error(run_allocs(1, "257M"), "out of range");
}

static void bad_usage_exits_2_and_names_the_mistake(void **state)
{
    (void)state;
    assert_error(RUN(ALLOT_TOOL, "lab", "heap_9"), "`heap_9` is neither an experiment nor a file");
    assert_error(RUN(ALLOT_TOOL, "lab", "leak", "--heap", "1K"), "--heap goes with a FILE");
    assert_error(RUN(ALLOT_TOOL, "lab", "leak", "search"), "one NAME or FILE, but got 2");
    assert_error(RUN(ALLOT_TOOL, "lab", "--fast"), "--fast");
    write_trace("a 1 8\nf 2\n");
    assert_error(RUN(ALLOT_TOOL, "lab", TRACE_PATH), "input.trace:2: free of ID 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_4_gives_the_pointers_and_size_words_seen_on_the_real_kernel),
        cmocka_unit_test(a_request_fails_with_twice_its_size_free_until_holes_merge),
        cmocka_unit_test(the_same_request_searches_every_hole),
        cmocka_unit_test(only_first_fit_fails_the_last_request),
        cmocka_unit_test(bump_allocation_loses_bytes_to_alignment_and_reuses_none),
        cmocka_unit_test(the_order_of_members_makes_a_struct_8_or_12_bytes),
        cmocka_unit_test(heap_4_ignores_the_bad_frees_that_allot_reports),
        cmocka_unit_test(an_underrun_makes_heap_4_hand_out_a_live_block),
        cmocka_unit_test(an_overrun_makes_heap_4_leak_and_then_crash),
        cmocka_unit_test(a_leak_ends_in_a_recorded_failure),
        cmocka_unit_test(a_free_list_that_loops_hangs_only_the_experiment),
        cmocka_unit_test(every_listed_experiment_runs_and_fits_100_columns),
        cmocka_unit_test(a_step_shows_call_address_header_list_and_map),
        cmocka_unit_test(a_file_runs_on_both_heaps_and_exits_1_if_either_fails),
        cmocka_unit_test(a_file_may_go_up_to_the_limits_and_no_further),
        cmocka_unit_test(bad_usage_exits_2_and_names_the_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, release_result);
}
