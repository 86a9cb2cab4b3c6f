#include "traces.h"

static replay_result replay_on(const allocator_kind *kind, const char *text, size_t heap_bytes)
{
    trace_log trace = read_text(text);
    allocator_setup setup = {.kind = kind, .target = ENGINE_DEFAULT_TARGET};
    allocator_choose_unit(&setup, &trace, 1);
    const replay_result result = replay_once(&trace, &setup, heap_bytes);
    trace_release(&trace);
    return result;
}

static replay_result replay(const char *text, size_t heap_bytes)
{
    return replay_on(&heap_kind, text, heap_bytes);
}

/// Replays `text`, which may be empty, and then one alloc of `bytes`.
static replay_verdict verdict_after(const char *text, size_t bytes)
{
    char longer[256];
    snprintf(longer, sizeof longer, "%sa 99 %zu\n", text, bytes);
    return replay(longer, 8192).verdict;
}

static void blocks_cost_what_they_do_on_a_32_bit_arm_target(void **state)
{
    (void)state;
    // A header of 4 bytes, then up to a multiple of 8: 24 + 40, where 16 would give 32 + 48.
    const replay_result result = replay("a 1 20\na 2 29\nf 1\n", 8192);
    assert_int_equal(result.verdict, REPLAY_FITS);
    assert_int_equal(result.peak_used_bytes, 64);
    assert_int_equal(result.lowest_free_bytes, 8192 - result.overhead_bytes - 64);
}

static void the_snapshot_is_taken_at_the_peak(void **state)
{
    (void)state;
    const replay_result result = replay("a 1 1004\na 2 20\nf 1\na 3 2004\nf 3\nf 2\n", 8192);
    const replay_snapshot *peak = &result.snapshot;
    assert_int_equal(result.event, 3);
    assert_int_equal(peak->live_blocks, 2);
    assert_int_equal(peak->used_bytes, 24 + 2008);
    assert_int_equal(peak->holes, 2);
    assert_int_equal(peak->largest_request_bytes, peak->free_bytes - 1008 - 4);
    assert_float_equal(replay_fragmentation(peak), 1008.0F / (float)(peak->free_bytes - 4), 1e-6F);
}

static void one_hole_or_none_is_no_fragmentation(void **state)
{
    (void)state;
    const replay_snapshot roomy = replay("a 1 20\n", 8192).snapshot;
    assert_true(replay_fragmentation(&roomy) == 0);

    char fill[64];
    snprintf(fill, sizeof fill, "a 1 20\na 2 %zu\n", roomy.largest_request_bytes);
    const replay_snapshot full = replay(fill, 8192).snapshot;
    assert_int_equal(full.holes, 0);
    assert_true(replay_fragmentation(&full) == 0);
    assert_int_equal(verdict_after(fill, 0), REPLAY_EXHAUSTED);
}

static void zero_bytes_keep_a_block_live(void **state)
{
    (void)state;
    const replay_result result = replay("a 1 0\na 2 50\nr 2 0\na 3 100\nf 2\nf 1\n", 8192);
    assert_int_equal(result.verdict, REPLAY_FITS);
    assert_int_equal(result.snapshot.live_blocks, 3);
}

static void too_few_free_bytes_are_exhaustion(void **state)
{
    (void)state;
    const replay_result result = replay(exhausted_trace, 8192);
    assert_int_equal(result.verdict, REPLAY_EXHAUSTED);
    assert_int_equal(result.event, 1);
    assert_int_equal(verdict_after("", UINT32_MAX), REPLAY_EXHAUSTED);
}

static void enough_bytes_in_small_holes_are_fragmentation(void **state)
{
    (void)state;
    const replay_result result = replay(fragmented_trace, 8192);
    assert_int_equal(result.verdict, REPLAY_FRAGMENTED);
    assert_int_equal(result.snapshot.holes, 3);
    assert_int_equal(result.snapshot.largest_hole_bytes, 2004);
}

static void a_hole_that_the_search_misses_is_owned_up_to(void **state)
{
    (void)state;
    const replay_result result = replay(passed_over_trace, 8192);
    assert_int_equal(result.verdict, REPLAY_PASSED_OVER);
    assert_int_equal(result.snapshot.largest_hole_bytes, 2100);
    assert_int_equal(result.snapshot.largest_request_bytes, 2060);
}

static void each_verdict_begins_at_its_exact_byte(void **state)
{
    (void)state;
    static const char holes[] = "a 1 2100\na 2 8\na 3 2060\na 4 8\na 5 3000\nf 1\nf 3\n";
    const size_t free_bytes = replay(passed_over_trace, 8192).snapshot.free_bytes;
    assert_int_equal(verdict_after(holes, 2060), REPLAY_FITS);
    assert_int_equal(verdict_after(holes, 2061), REPLAY_PASSED_OVER);
    assert_int_equal(verdict_after(holes, 2101), REPLAY_FRAGMENTED);
    assert_int_equal(verdict_after(holes, free_bytes - 4), REPLAY_FRAGMENTED);
    assert_int_equal(verdict_after(holes, free_bytes - 3), REPLAY_EXHAUSTED);
}

static void holes_too_small_for_any_request_are_not_passed_over(void **state)
{
    (void)state;
    static const char start[] = "a 1 28\na 2 20\na 3 28\na 4 20\n";
    const size_t rest = replay(start, 8192).snapshot.largest_request_bytes;
    char text[128];
    snprintf(text, sizeof text, "%sa 5 %zu\nf 1\na 1 20\n", start, rest);
    assert_int_equal(verdict_after(text, 4), REPLAY_EXHAUSTED);
    snprintf(text, sizeof text, "%sa 5 %zu\nf 1\na 1 20\nf 3\na 3 20\n", start, rest);
    assert_int_equal(verdict_after(text, 4), REPLAY_FRAGMENTED);
}

static void a_failure_after_the_peak_is_found(void **state)
{
    (void)state;
    const replay_result result = replay(fragmented_trace, 8192);
    assert_int_equal(result.event, 7); // The peak is event 4.
    assert_int_equal(result.snapshot.live_blocks, 3);
}

static void a_failed_realloc_leaves_its_block_counted(void **state)
{
    (void)state;
    const replay_result result = replay("a 1 4004\na 2 20\nr 1 5000\n", 8192);
    assert_int_equal(result.verdict, REPLAY_EXHAUSTED);
    assert_int_equal(result.event, 2);
    assert_int_equal(result.snapshot.used_bytes, 4008 + 24);
}

static void heap_4_has_the_whole_array_but_for_its_end_marker(void **state)
{
    (void)state;
    const replay_result full = replay_on(&heap_4_kind, "a 1 1008\n", 1024);
    assert_int_equal(full.verdict, REPLAY_FITS);
    assert_int_equal(full.overhead_bytes, 8);
    assert_int_equal(full.lowest_free_bytes, 0);
    assert_int_equal(replay_on(&heap_4_kind, "a 1 1009\n", 1031).verdict, REPLAY_EXHAUSTED);
}

static void realloc_on_heap_4_needs_both_blocks_even_to_shrink(void **state)
{
    (void)state;
    static const char shrink[] = "a 1 600\nr 1 500\n";
    assert_int_equal(replay_on(&heap_4_kind, shrink, 1024).verdict, REPLAY_EXHAUSTED);
    assert_int_equal(replay_on(&heap_4_kind, shrink, 2048).peak_used_bytes, 608 + 512);
    assert_int_equal(replay(shrink, 1024).verdict, REPLAY_FITS);
}

static void zero_bytes_on_heap_4_get_null_and_the_replay_goes_on(void **state)
{
    (void)state;
    const replay_result result =
        replay_on(&heap_4_kind, "a 1 0\nr 1 8\nr 1 0\nf 1\na 2 0\nf 2\na 3 1008\n", 1024);
    assert_int_equal(result.verdict, REPLAY_FITS);
    assert_int_equal(result.refused_zeros, 3);
}

static void best_fit_keeps_the_hole_that_first_fit_cuts_up(void **state)
{
    (void)state;
    static const char text[] = "a 1 120\na 2 8\na 3 40\na 4 304\nf 1\nf 3\na 5 40\na 6 120\n";
    const replay_result first = replay_on(&heap_4_kind, text, 512);
    assert_int_equal(first.verdict, REPLAY_FRAGMENTED);
    assert_int_equal(first.snapshot.largest_request_bytes, 72);
    assert_int_equal(first.longest_search, 2);
    assert_int_equal(replay_on(&best_fit_kind, text, 512).verdict, REPLAY_FITS);
    assert_int_equal(replay_on(&heap_4_kind, passed_over_trace, 8192).verdict, REPLAY_FITS);
}

static void an_arena_is_exhausted_by_blocks_that_were_freed(void **state)
{
    (void)state;
    const replay_result result = replay_on(&arena_kind, "a 1 600\nf 1\na 2 5\na 3 600\n", 1024);
    assert_int_equal(result.verdict, REPLAY_EXHAUSTED);
    assert_int_equal(result.snapshot.used_bytes, 605);
    assert_int_equal(result.snapshot.live_bytes, 5);
    assert_true(replay_fragmentation(&result.snapshot) == 0);
}

static void free_slots_of_another_size_are_stranded(void **state)
{
    (void)state;
    static const char one_page[] = "a 1 16\na 2 99999\n";
    const replay_snapshot after = replay_on(&slab_kind, one_page, 65536).snapshot;
    assert_true(after.free_slot_bytes > 0);
    const size_t all = after.merged_hole_bytes + after.free_slot_bytes;
    char text[64];
    snprintf(text, sizeof text, "a 1 16\na 2 %zu\n", all);
    assert_int_equal(replay_on(&slab_kind, text, 65536).verdict, REPLAY_STRANDED);
    snprintf(text, sizeof text, "a 1 16\na 2 %zu\n", all + 1);
    assert_int_equal(replay_on(&slab_kind, text, 65536).verdict, REPLAY_EXHAUSTED);
}

static void on_every_allocator_the_largest_request_after_a_failure_is_exact(void **state)
{
    (void)state;
    static const char start[] = "a 1 1501\na 2 3\na 3 2001\na 4 901\nf 1\n";
    for (const allocator_kind *const *kind = allocator_kinds; *kind != NULL; kind++) {
        if (*kind == &pool_kind) {
            continue; // Its block changes with the trace.
        }
        char text[128];
        snprintf(text, sizeof text, "%sa 5 9000\n", start);
        const size_t largest = replay_on(*kind, text, 8192).snapshot.largest_request_bytes;
        snprintf(text, sizeof text, "%sa 5 %zu\n", start, largest);
        assert_int_equal(replay_on(*kind, text, 8192).verdict, REPLAY_FITS);
        snprintf(text, sizeof text, "%sa 5 %zu\n", start, largest + 1);
        assert_int_not_equal(replay_on(*kind, text, 8192).verdict, REPLAY_FITS);
    }
}

static void every_allocator_works_at_both_of_its_limits(void **state)
{
    (void)state;
    for (const allocator_kind *const *kind = allocator_kinds; *kind != NULL; kind++) {
        assert_int_equal(replay_on(*kind, "a 1 8\n", (*kind)->min_bytes).verdict, REPLAY_FITS);
        assert_int_equal(replay_on(*kind, "a 1 8\n", (*kind)->max_bytes).verdict, REPLAY_FITS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_cost_what_they_do_on_a_32_bit_arm_target),
        cmocka_unit_test(the_snapshot_is_taken_at_the_peak),
        cmocka_unit_test(one_hole_or_none_is_no_fragmentation),
        cmocka_unit_test(zero_bytes_keep_a_block_live),
        cmocka_unit_test(too_few_free_bytes_are_exhaustion),
        cmocka_unit_test(enough_bytes_in_small_holes_are_fragmentation),
        cmocka_unit_test(a_hole_that_the_search_misses_is_owned_up_to),
        cmocka_unit_test(each_verdict_begins_at_its_exact_byte),
        cmocka_unit_test(holes_too_small_for_any_request_are_not_passed_over),
        cmocka_unit_test(a_failure_after_the_peak_is_found),
        cmocka_unit_test(a_failed_realloc_leaves_its_block_counted),
        cmocka_unit_test(heap_4_has_the_whole_array_but_for_its_end_marker),
        cmocka_unit_test(realloc_on_heap_4_needs_both_blocks_even_to_shrink),
        cmocka_unit_test(zero_bytes_on_heap_4_get_null_and_the_replay_goes_on),
        cmocka_unit_test(best_fit_keeps_the_hole_that_first_fit_cuts_up),
        cmocka_unit_test(an_arena_is_exhausted_by_blocks_that_were_freed),
        cmocka_unit_test(free_slots_of_another_size_are_stranded),
        cmocka_unit_test(on_every_allocator_the_largest_request_after_a_failure_is_exact),
        cmocka_unit_test(every_allocator_works_at_both_of_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
