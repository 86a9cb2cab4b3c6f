#include "collector/model.h"

static void open_debugged(void)
{
    open_collector(SMALL_HEAP, .debug = ALLOT_COLLECTOR_DEBUG);
}

static void assert_next_allocation_reports(allot_fault fault, const void *pointer)
{
    assert_null(allot_collector_alloc(gc, PAIR, sizeof(pair)));
    assert_one_fault(fault, pointer);
}

static void step_in_vain(uint32_t *seed)
{
    assert_false(allot_collector_background_step(gc, random_below(seed, 100)));
}

static void count_finalised(allot_collector *collector, void *object)
{
    ALLOT_COLLECTOR_SET(collector, ((pair *)object)->rest, new_pair());
    grow_list(&roots[0], 1);
}

static void a_correct_program_raises_no_alarm(void **state)
{
    (void)state;
    open_debugged();
    run_model(1, 2000, step_in_vain);
    for (int i = 0; i < 10; i++) {
        assert_true(allot_collector_finalise(gc, new_pair(), count_finalised));
    }
    allot_collector_collect(gc);
    assert_int_equal(list_length(roots[0]), 10);
    allot_collector_close(gc);
    assert_parent_is_empty();
}

static void storing_an_object_that_had_no_root_is_reported(void **state)
{
    (void)state;
    open_debugged();
    pair *const unrooted = new_pair();
    for (int i = 0; i < 20; i++) {
        assert_true(new_pair() != unrooted);
        ALLOT_COLLECTOR_SET(gc, roots[0], unrooted);
        assert_one_fault(ALLOT_FAULT_MISSING_ROOT, unrooted);
        assert_null(roots[0]);
    }
    new_pair()->first = unrooted;
    assert_next_allocation_reports(ALLOT_FAULT_MISSING_ROOT, unrooted);
}

static void writing_to_an_object_that_had_no_root_is_reported(void **state)
{
    (void)state;
    open_debugged();
    record *const unrooted = allot_collector_alloc(gc, RECORD, sizeof *unrooted);
    new_pair();
    assert_int_equal(unrooted->id & 0xFF, 0xDD);
    ALLOT_COLLECTOR_SET(gc, unrooted->target, NULL);
    assert_one_fault(ALLOT_FAULT_MISSING_ROOT, unrooted);
    unrooted->id = 1;
    assert_next_allocation_reports(ALLOT_FAULT_MISSING_ROOT, unrooted);
}

static void a_store_without_the_barrier_is_reported_even_if_it_did_no_harm(void **state)
{
    (void)state;
    open_debugged();
    grow_list(&roots[0], 3);
    pair *const list = roots[0];
    new_pair();
    list->first = list->rest; // A swap.
    list->rest = NULL;
    assert_next_allocation_reports(ALLOT_FAULT_MISSING_BARRIER, list);
    new_pair();
    roots[1] = list;
    assert_next_allocation_reports(ALLOT_FAULT_MISSING_BARRIER, roots);
}

static void a_store_to_a_scope_without_the_barrier_is_reported_when_it_closes(void **state)
{
    (void)state;
    open_debugged();
    pair *held = NULL;
    allot_scope scope;
    allot_scope_open(gc, &scope, &held, 1);
    held = new_pair();
    allot_scope_close(gc, &scope);
    assert_one_fault(ALLOT_FAULT_MISSING_BARRIER, &held);
}

static void a_pointer_that_the_collector_cannot_know_is_reported(void **state)
{
    (void)state;
    open_debugged();
    pair outside = {0};
    ALLOT_COLLECTOR_SET(gc, roots[0], &outside);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &outside);
    ALLOT_COLLECTOR_SET(gc, outside.rest, new_pair());
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &outside.rest);
    pair *const undescribed = allot_collector_alloc(gc, BYTES, sizeof *undescribed);
    ALLOT_COLLECTOR_SET(gc, undescribed->rest, undescribed);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &undescribed->rest);
}

static void a_scope_that_is_open_twice_is_reported(void **state)
{
    (void)state;
    open_debugged();
    static allot_scope scopes[2];
    for (size_t i = 0; i < 3; i++) {
        allot_scope_open(gc, &scopes[i % 2], NULL, 0);
    }
    assert_next_allocation_reports(ALLOT_FAULT_FOREIGN_POINTER, &scopes[0]);
    ALLOT_COLLECTOR_SET(gc, roots[0], NULL);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &scopes[0]);
}

static void the_dead_that_are_kept_fail_no_allocation(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, .debug = ALLOT_COLLECTOR_DEBUG, .never_stalls = true);
    for (int i = 0; i < 40; i++) {
        assert_non_null(allot_collector_alloc(gc, BYTES, SMALL_HEAP / 8));
    }
}

int run_debug_tests(void)
{
    const struct CMUnitTest debug[] = {
        PROMISE(a_correct_program_raises_no_alarm),
        PROMISE(storing_an_object_that_had_no_root_is_reported),
        PROMISE(writing_to_an_object_that_had_no_root_is_reported),
        PROMISE(a_store_without_the_barrier_is_reported_even_if_it_did_no_harm),
        PROMISE(a_store_to_a_scope_without_the_barrier_is_reported_when_it_closes),
        PROMISE(a_pointer_that_the_collector_cannot_know_is_reported),
        PROMISE(a_scope_that_is_open_twice_is_reported),
        PROMISE(the_dead_that_are_kept_fail_no_allocation),
    };
    return cmocka_run_group_tests(debug, NULL, NULL);
}
