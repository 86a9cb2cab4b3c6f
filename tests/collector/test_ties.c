// Finalisers and weak references.
#include "collector/fixture.h"

enum {
    LENGTH = 5,
    LONGEST_CYCLE = 160 ///< In units, in these tests.
};

static size_t finalised;

static void check_list(allot_collector *collector, void *object)
{
    assert_ptr_equal(collector, gc);
    assert_true(is_allocated(object) && is_allocated(((pair *)object)->rest));
    assert_int_equal(list_length(object), LENGTH);
    finalised++;
}

/// Leaves a list with a finaliser in roots[0].
static void make_finalised_list(allot_finaliser *finaliser)
{
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    assert_int_equal(grow_list(&roots[0], LENGTH), LENGTH);
    assert_true(allot_collector_finalise(gc, roots[0], finaliser));
}

static void start_with(allot_finaliser *finaliser)
{
    open_collector(SMALL_HEAP, .step_units = 32);
    finalised = 0;
    make_finalised_list(finaliser);
}

static void a_finaliser_runs_once_with_all_that_its_object_leads_to(void **state)
{
    (void)state;
    start_with(check_list);
    allot_collector_collect(gc);
    assert_int_equal(finalised, 0);
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    allot_collector_collect(gc);
    assert_int_equal(finalised, 1);
    assert_parent_is_empty();
}

static void revive(allot_collector *collector, void *object)
{
    check_list(collector, object);
    ALLOT_COLLECTOR_SET(gc, roots[1], object);
    assert_true(allot_collector_finalise(gc, object, revive));
}

static void a_finaliser_may_revive_its_object_and_register_anew(void **state)
{
    (void)state;
    for (uint32_t units = 1; units < 20; units++) {
        start_with(revive);
        ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
        for (size_t deaths = 1; deaths <= 3; deaths++) {
            ALLOT_COLLECTOR_SET(gc, roots[1], NULL);
            for (int i = 0; i < 4; i++) {
                finish_cycle(units);
            }
            assert_int_equal(finalised, deaths);
            assert_int_equal(count_objects(), LENGTH);
        }
    }
}

static void keep_the_rest(allot_collector *collector, void *object)
{
    pair *const rest = ((pair *)object)->rest;
    ALLOT_COLLECTOR_SET(collector, ((pair *)object)->rest, NULL);
    allot_collector_background_step(collector, UINT32_MAX);
    ALLOT_COLLECTOR_SET(collector, roots[1], rest);
}

static void a_finaliser_may_move_what_marking_has_yet_to_revive(void **state)
{
    (void)state;
    for (uint32_t units = 1; units < 40; units++) {
        start_with(keep_the_rest);
        ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
        finish_cycle(units);
        finish_cycle(units);
        assert_int_equal(count_objects(), LENGTH - 1);
        assert_int_equal(list_length(roots[1]), LENGTH - 1);
    }
}

static void allocate_much(allot_collector *collector, void *object)
{
    static bool is_running;
    assert_false(is_running);
    is_running = true;
    for (int i = 0; i < SMALL_HEAP / 8; i++) {
        new_pair();
    }
    allot_collector_collect(gc);
    check_list(collector, object);
    is_running = false;
}

static void a_finaliser_may_allocate_and_collect(void **state)
{
    (void)state;
    start_with(allocate_much);
    make_finalised_list(allocate_much);
    make_finalised_list(allocate_much);
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    allot_collector_collect(gc);
    assert_int_equal(finalised, 3);
    assert_parent_is_empty();
}

static void allocation_alone_runs_the_finalisers(void **state)
{
    (void)state;
    start_with(check_list);
    for (int i = 0; i < 2000; i++) {
        make_finalised_list(check_list);
    }
    assert_in_range(finalised, 1600, 2000);
    assert_int_equal(allot_collector_stats(gc).stalls, 0);
}

static void a_background_step_runs_no_finaliser_and_gives_nothing_back(void **state)
{
    (void)state;
    start_with(check_list);
    allot_collector_alloc(gc, BYTES, 1000);
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    const size_t used_bytes = allot_stats_of(parent).used_bytes;
    assert_true(allot_collector_step(gc, 1));
    assert_false(allot_collector_background_step(gc, UINT32_MAX));
    assert_int_equal(allot_collector_stats(gc).cycles, 1);
    assert_int_equal(finalised, 0);
    assert_int_equal(allot_stats_of(parent).used_bytes, used_bytes);
    finish_cycle(0);
    assert_int_equal(finalised, 1);
}

static void closing_runs_every_finaliser_and_frees_everything(void **state)
{
    (void)state;
    start_with(revive);
    allot_collector_step(gc, 1);
    allot_collector_close(gc);
    assert_int_equal(finalised, 1);
    assert_parent_is_empty();
}

static void a_weak_reference_read_at_any_point_of_a_cycle_is_whole_or_null(void **state)
{
    (void)state;
    size_t cleared = 0;
    for (uint32_t units = 0; units < LONGEST_CYCLE; units++) {
        open_collector(SMALL_HEAP, 0);
        grow_list(&roots[0], LENGTH);
        ALLOT_COLLECTOR_SET(gc, roots[1], allot_collector_weaken(gc, roots[0]));
        for (int i = 0; i < 10; i++) { // These are cleared first.
            allot_collector_weaken(gc, roots[0]);
        }
        ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
        allot_collector_step(gc, 1);
        for (uint32_t i = 0; i < units; i++) {
            allot_collector_background_step(gc, 1);
        }
        void *const read = allot_collector_read_weak(gc, roots[1]);
        allot_collector_background_step(gc, UINT32_MAX);
        assert_int_equal(count_objects(), read == NULL ? 0 : LENGTH);
        assert_ptr_equal(allot_collector_read_weak(gc, roots[1]), read);
        cleared += read == NULL ? 1 : 0;
    }
    assert_in_range(cleared, 1, LONGEST_CYCLE - 1);
}

static void weak_references_are_cleared_before_a_finaliser_revives(void **state)
{
    (void)state;
    start_with(revive);
    pair *const list = roots[0];
    ALLOT_COLLECTOR_SET(gc, roots[2], allot_collector_weaken(gc, list));
    ALLOT_COLLECTOR_SET(gc, roots[3], new_pair());
    ALLOT_COLLECTOR_SET(gc, list->first, (pair *)allot_collector_weaken(gc, roots[3]));
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    allot_collector_collect(gc);
    assert_ptr_equal(roots[1], list);
    assert_null(allot_collector_read_weak(gc, roots[2]));
    assert_null(allot_collector_read_weak(gc, (allot_collector_weak *)list->first));
}

static void a_tie_that_cannot_be_had_is_refused(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    grow_list(&roots[0], SIZE_MAX);
    assert_null(allot_collector_weaken(gc, roots[0]));
    assert_false(allot_collector_finalise(gc, roots[0], check_list));
    assert_false(allot_collector_finalise(gc, NULL, check_list));
    assert_null(allot_collector_read_weak(gc, NULL));
}

int run_tie_tests(void)
{
    const struct CMUnitTest ties[] = {
        PROMISE(a_finaliser_runs_once_with_all_that_its_object_leads_to),
        PROMISE(a_finaliser_may_revive_its_object_and_register_anew),
        PROMISE(a_finaliser_may_move_what_marking_has_yet_to_revive),
        PROMISE(a_finaliser_may_allocate_and_collect),
        PROMISE(allocation_alone_runs_the_finalisers),
        PROMISE(a_background_step_runs_no_finaliser_and_gives_nothing_back),
        PROMISE(closing_runs_every_finaliser_and_frees_everything),
        PROMISE(a_weak_reference_read_at_any_point_of_a_cycle_is_whole_or_null),
        PROMISE(weak_references_are_cleared_before_a_finaliser_revives),
        PROMISE(a_tie_that_cannot_be_had_is_refused),
    };
    return cmocka_run_group_tests(ties, NULL, NULL);
}
