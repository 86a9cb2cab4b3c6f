#include "collector/model.h"

#include <allot/arena.h>
#include <allot/guard.h>
#include <allot/heap.h>
#include <allot/pool.h>
#include <allot/recorder.h>

static void step_now_and_then(uint32_t *seed)
{
    if (random_below(seed, 4) == 0) {
        allot_collector_background_step(gc, 1 + (uint32_t)random_size(seed, 10));
    }
}

static void nothing_live_is_freed_and_all_garbage_goes_within_two_cycles(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 8; seed++) {
        // The smaller heaps run out.
        open_collector((size_t)8192 << seed % 4 * 2, .step_units = 16 * seed,
                       .never_stalls = seed > 4);
        run_model(seed, 8192, step_now_and_then);
        allot_collector_collect(gc);
        assert_parent_is_empty();
    }
}

static void objects_of_every_size_are_zeroed_aligned_and_apart(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    static const uint8_t zeros[300];
    for (uint32_t i = 0; i < 3000; i++) {
        const uint32_t before = i - ROOTS;
        if (i >= ROOTS) {
            assert_true(has_pattern(roots[i % ROOTS], before / 10, before));
        }
        void *const object = allot_collector_alloc(gc, BYTES, i / 10);
        assert_int_equal((uintptr_t)object % ALLOT_COLLECTOR_ALIGNMENT, 0);
        assert_int_equal(allot_collector_type_of(object), BYTES);
        assert_memory_equal(object, zeros, i / 10);
        fill_pattern(object, i / 10, i);
        ALLOT_COLLECTOR_SET(gc, roots[i % ROOTS], object);
    }
}

static void a_list_of_a_million_nodes_lives_and_dies(void **state)
{
    (void)state;
    const size_t length = 1000000;
    open_collector(length * 28, 0);
    assert_int_equal(grow_list(&roots[0], length), length);
    finish_cycle(0);
    finish_cycle(0);
    assert_int_equal(list_length(roots[0]), length);
    assert_int_equal(count_objects(), length);
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    allot_collector_collect(gc);
    assert_parent_is_empty();
}

/// Each tooth waits while marking goes down the spine.
static void a_comb_that_fills_the_heap_is_marked(void **state)
{
    (void)state;
    open_collector(1 << 18, 0);
    const size_t length = grow_list(&roots[0], SIZE_MAX);
    for (pair *spine = roots[0]; spine != NULL && spine->rest != NULL; spine = spine->rest) {
        ALLOT_COLLECTOR_SET(gc, spine->first, spine->rest);
        ALLOT_COLLECTOR_SET(gc, spine->rest, spine->first->rest);
        ALLOT_COLLECTOR_SET(gc, spine->first->rest, NULL);
    }
    for (uint32_t units = 1; units < 50000; units *= 8) {
        finish_cycle(units);
        assert_int_equal(count_objects(), length);
    }
}

static void a_full_heap_refuses_then_collects_and_serves_again(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    const size_t length = grow_list(&roots[0], SIZE_MAX);
    assert_in_range(length * ALLOT_COLLECTOR_SLOT_BYTES(sizeof(pair)), SMALL_HEAP * 3 / 4,
                    SMALL_HEAP);
    const reports told = take_reports();
    assert_int_equal(told.shortages, 1);
    assert_ptr_equal(told.allocator, gc);
    assert_int_equal(allot_collector_stats(gc).failures, 1);
    assert_int_equal(list_length(roots[0]), length);

    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    assert_non_null(allot_collector_alloc(gc, VECTOR, SMALL_HEAP / 2));
    assert_in_range(grow_list(&roots[0], SIZE_MAX), length * 95 / 100, length); // Less a hole.
}

static void a_collector_that_never_stalls_fails_instead(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, .never_stalls = true, .step_units = 32);
    grow_list(&roots[0], SIZE_MAX);
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    assert_null(allot_collector_alloc(gc, PAIR, sizeof(pair)));
    finish_cycle(0);
    finish_cycle(0);
    new_pair();
    assert_int_equal(allot_collector_stats(gc).stalls, 0);
}

static void a_hopeless_request_is_refused_without_any_work(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    const size_t limit = allot_collector_stats(gc).limit_bytes;
    for (size_t less = 0; less <= 32; less++) {
        assert_null(allot_collector_alloc(gc, VECTOR, SIZE_MAX - less));
        assert_null(allot_collector_alloc(gc, VECTOR, limit - less));
        assert_int_equal(take_reports().shortages, 2);
    }
    assert_int_equal(allot_collector_stats(gc).cycles, 0);
}

static void failing_each_request_in_turn_loses_and_leaks_nothing(void **state)
{
    (void)state;
#if ALLOT_GUARDS
    for (uint32_t round = 2; round < 50; round++) {
        open_collector(SMALL_HEAP, 0);
        allot_fail_request(parent, round / 2,
                           round % 2 == 0 ? ALLOT_FAIL_ONCE : ALLOT_FAIL_FROM_THEN_ON);
        run_model(round, 1024, step_now_and_then);
        assert_true(allot_injected_failures(parent) > 0);
        assert_int_equal(allot_collector_stats(gc).failures > 0, round % 2);
        allot_collector_close(gc);
        assert_parent_is_empty();
    }
#else
    skip();
#endif
}

static void a_pool_or_an_arena_can_be_the_parent(void **state)
{
    (void)state;
    static uint32_t ring[ALLOT_RECORDER_BYTES(2) / 4U];
    static allot_recorded_allocator recorded;
    recorded = (allot_recorded_allocator){
        allot_recorder_init(ring, sizeof ring),
        allot_arena_as_allocator(allot_arena_init(fenced_memory(SMALL_HEAP), SMALL_HEAP))};
    const allot_allocator parents[] = {
        allot_recorded_as_allocator(&recorded),
        allot_pool_as_allocator(allot_pool_init(fenced_memory(SMALL_HEAP), SMALL_HEAP, 512, 8)),
        allot_arena_as_allocator(allot_arena_init(fenced_memory(SMALL_HEAP), SMALL_HEAP)),
    };
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        open_collector_over(parents[i], (allot_collector_settings){.chunk_bytes = 512});
        for (int round = 0; round < 100; round++) {
            assert_int_equal(grow_list(&roots[0], 400), 400);
            ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
        }
        assert_int_equal(allot_collector_stats(gc).stalls, 0);
    }
}

static void odd_numbers_are_no_pointers(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    char *const object = (char *)new_pair();
    ALLOT_COLLECTOR_SET(gc, roots[0], object + 1);
    finish_cycle(0);
    finish_cycle(0);
    assert_int_equal(count_objects(), 0);
}

static void roots_that_go_in_mid_cycle_lose_nothing(void **state)
{
    (void)state;
    for (uint32_t units = 1; units < 80; units++) {
        open_collector(SMALL_HEAP, 0);
        void *held[8] = {NULL};
        allot_scope set;
        allot_collector_add_roots(gc, &set, held, COUNT_OF(held));
        grow_list(&held[7], 10);
        finish_cycle(0);
        allot_collector_step(gc, 1);
        allot_collector_background_step(gc, units);
        void *const list = held[7];
        allot_collector_remove_roots(gc, &set);
        fill_pattern(held, sizeof held, 0);
        allot_collector_background_step(gc, UINT32_MAX);
        ALLOT_COLLECTOR_SET(gc, roots[0], list);
        assert_int_equal(count_objects(), 10);
    }
}

static void misuse_is_reported_and_changes_nothing(void **state)
{
    (void)state;
    needs_checks();
    open_collector(SMALL_HEAP, 0);
    new_pair();
    allot_scope added;
    allot_scope stranger = {0};
    allot_scope opened;
    allot_collector_add_roots(gc, &added, NULL, 0);
    allot_scope_open(gc, &opened, NULL, 0);
    const snapshot before = take_snapshot(gc, ALLOT_COLLECTOR_BYTES - 20 * sizeof(void *));
    assert_null(allot_collector_alloc(gc, TYPES, sizeof(pair)));
    assert_one_fault(ALLOT_FAULT_BAD_TYPE, NULL);
    assert_null(allot_collector_alloc(gc, PAIR, sizeof(pair) - 1));
    assert_one_fault(ALLOT_FAULT_BAD_TYPE, NULL);
    allot_scope_close(gc, &stranger);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &stranger);
    allot_collector_remove_roots(gc, &stranger);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &stranger);
    allot_collector_add_roots(gc, &added, NULL, 0);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &added);
    allot_scope_open(gc, &opened, NULL, 0);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &opened);
    assert_null(opened.outer);
    assert_unchanged(&before);
    allot_scope_close(gc, &opened);
}

static void unusable_settings_are_refused(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    static const allot_collector_type bad_types[] = {
        {sizeof(void *), 2, 0, 0},
        {0, 0, 0, 1},
        {0, 0, sizeof(void *), 2},
        {2, 0, sizeof(void *), 1},
    };
    const allot_collector_settings bad[] = {
        {.type_count = 1},
        {.types = types, .type_count = ALLOT_COLLECTOR_MAX_TYPES + 1},
        {.types = &bad_types[0], .type_count = 1},
        {.types = &bad_types[1], .type_count = 1},
        {.types = &bad_types[2], .type_count = 1},
        {.types = &bad_types[3], .type_count = 1},
        {.types = types, .chunk_bytes = ALLOT_COLLECTOR_MIN_CHUNK_BYTES - 1},
        {.types = types, .chunk_bytes = ALLOT_COLLECTOR_MAX_CHUNK_BYTES + 1},
        {.types = types, .limit_bytes = 512},
        {.types = types, .reserve_bytes = SMALL_HEAP},
        {.types = types, .reserve_bytes = 1},
        {.types = types, .step_units = UINT32_MAX},
    };
    void *const memory = fenced_memory(ALLOT_COLLECTOR_BYTES);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_null(allot_collector_init(memory, ALLOT_COLLECTOR_BYTES, parent, &bad[i]));
    }
    const allot_collector_settings good = {.types = types};
    assert_null(allot_collector_init(NULL, ALLOT_COLLECTOR_BYTES, parent, &good));
    assert_null(allot_collector_init(memory, ALLOT_COLLECTOR_BYTES - 1, parent, &good));
    assert_non_null(allot_collector_init(memory, ALLOT_COLLECTOR_BYTES, parent, &good));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(nothing_live_is_freed_and_all_garbage_goes_within_two_cycles),
        PROMISE(objects_of_every_size_are_zeroed_aligned_and_apart),
        PROMISE(a_list_of_a_million_nodes_lives_and_dies),
        PROMISE(a_comb_that_fills_the_heap_is_marked),
        PROMISE(a_full_heap_refuses_then_collects_and_serves_again),
        PROMISE(a_collector_that_never_stalls_fails_instead),
        PROMISE(a_hopeless_request_is_refused_without_any_work),
        PROMISE(failing_each_request_in_turn_loses_and_leaks_nothing),
        PROMISE(a_pool_or_an_arena_can_be_the_parent),
        PROMISE(odd_numbers_are_no_pointers),
        PROMISE(roots_that_go_in_mid_cycle_lose_nothing),
        PROMISE(misuse_is_reported_and_changes_nothing),
        PROMISE(unusable_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_pacing_tests() + run_tie_tests() +
           run_debug_tests();
}
