#include "support/testing.h"

#include <allot/counted.h>
#include <allot/guard.h>
#include <allot/heap.h>
#include <allot/leaks.h>

typedef struct node {
    struct node *children[2];
} node;

enum {
    SMALL_HEAP = 16384
};

static uint8_t *memory;
static allot_allocator parent;
static allot_counter counter;
static size_t destroyed;
static size_t depth;

static void destroy_node(void *object)
{
    assert_int_equal(depth++, 0);
    destroyed++;
    allot_release(((node *)object)->children[0]);
    allot_release(((node *)object)->children[1]);
    depth--;
}

static const allot_counted_type node_type = {&counter, destroy_node};
static const allot_counted_type buffer_type = {&counter, NULL};

static void open_counter(size_t bytes)
{
    memory = fenced_memory(bytes);
    parent = allot_heap_as_allocator(allot_heap_init(memory, bytes));
    allot_counter_init(&counter, parent);
    destroyed = 0;
}

static void assert_all_freed(void)
{
#if ALLOT_GUARDS
    assert_int_equal(allot_leaks_since(parent, (allot_checkpoint){0}, NULL, 0).blocks, 0);
#else
    assert_int_equal(allot_stats_of(parent).used_bytes, 0);
#endif
}

/// As many as `*count`, which is set to how many could be had.
static node *make_chain(size_t *count)
{
    node *first = NULL;
    for (size_t i = 0; i < *count; i++) {
        node *const made = allot_counted_new(&node_type, sizeof *made);
        if (made == NULL) {
            *count = i;
            break;
        }
        made->children[i % 2] = first;
        first = made;
    }
    return first;
}

static void an_object_is_zeroed_aligned_and_lives_until_its_last_release(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    node *const object = allot_counted_new(&node_type, sizeof *object);
    assert_int_equal((uintptr_t)object % ALLOT_ALIGNMENT, 0);
    assert_true(object->children[0] == NULL && object->children[1] == NULL);
    assert_ptr_equal(allot_retain(object), object);
    assert_int_equal(allot_counted_references(object), 2);
    allot_release(object);
    assert_int_equal(destroyed, 0);
    allot_release(object);
    assert_int_equal(destroyed, 1);
    assert_all_freed();
}

static void null_is_ignored(void **state)
{
    (void)state;
    assert_null(allot_retain(NULL));
    assert_null(allot_counted_upgrade(allot_counted_weaken(NULL)));
    assert_int_equal(allot_counted_references(NULL), 0);
    allot_release(NULL);
    allot_release_later(NULL);
    allot_counted_drop(NULL);
}

static void a_long_chain_goes_in_bounded_steps_without_recursion(void **state)
{
    (void)state;
    size_t count = ALLOT_GUARDS ? 10000 : 1000000;
    const size_t wanted = count;
    open_counter(count * 100);
    allot_release(make_chain(&count));
    assert_int_equal(destroyed, ALLOT_COUNTED_BATCH);
    assert_int_equal(allot_counter_drain(&counter, 100), 1);
    assert_int_equal(destroyed, ALLOT_COUNTED_BATCH + 100);
    while (allot_counter_drain(&counter, 1000) != 0) {
    }
    assert_int_equal(destroyed, wanted);
    assert_all_freed();
}

static void a_program_that_never_drains_does_not_run_out(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    for (int round = 0; round < 200; round++) {
        size_t count = 100;
        allot_release(make_chain(&count));
    }
    assert_int_equal(allot_stats_of(parent).failures, 0);
}

static void a_refused_request_empties_the_queue_and_asks_again(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    size_t count = SIZE_MAX;
    allot_release(make_chain(&count));
    void *const large = allot_counted_new(&buffer_type, SMALL_HEAP / 2);
    assert_non_null(large);
    assert_int_equal(destroyed, count);
}

static void a_size_that_wraps_is_refused(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    for (size_t less = 0; less <= 128; less++) {
        assert_null(allot_counted_new(&buffer_type, SIZE_MAX - less));
        assert_int_equal(take_reports().shortages, 1);
    }
}

static void release_later_only_queues(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    void *const buffer = allot_counted_new(&buffer_type, 0);
    allot_release_later(allot_counted_new(&node_type, sizeof(node)));
    allot_release_later(buffer);
    assert_int_equal(allot_counter_drain(&counter, 0), 2);
    assert_int_equal(destroyed, 0);
    assert_int_equal(allot_counter_drain(&counter, 2), 0);
    assert_all_freed();
}

static void a_weak_reference_gives_the_object_only_while_it_lives(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    void *const object = allot_counted_new(&node_type, sizeof(node));
    allot_counted_weak *const weak = allot_counted_weaken(object);
    assert_ptr_equal(allot_counted_upgrade(weak), object);
    allot_release(object);
    allot_release_later(object);
    assert_null(allot_counted_upgrade(weak));
    allot_counter_drain(&counter, 1);
    assert_int_equal(destroyed, 1);
    assert_null(allot_counted_upgrade(weak));
    allot_counted_drop(weak);
    assert_all_freed();
}

static void assert_dead_object_is_refused(void *object)
{
    const snapshot before = take_snapshot(memory, SMALL_HEAP);
    allot_release(object);
    assert_one_fault(ALLOT_FAULT_OVER_RELEASE, object);
    allot_release_later(object);
    assert_one_fault(ALLOT_FAULT_OVER_RELEASE, object);
    assert_null(allot_retain(object));
    assert_one_fault(ALLOT_FAULT_OVER_RELEASE, object);
    assert_null(allot_counted_weaken(object));
    assert_one_fault(ALLOT_FAULT_OVER_RELEASE, object);
    assert_unchanged(&before);
}

static void over_release_is_reported_and_changes_nothing(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    void *const object = allot_counted_new(&node_type, sizeof(node));
    allot_counted_weak *const weak = allot_counted_weaken(object);
    allot_release_later(object);
    assert_dead_object_is_refused(object); // Queued.
    allot_counter_drain(&counter, 1);
    assert_dead_object_is_refused(object); // Destroyed.
    allot_counted_drop(weak);
    assert_dead_object_is_refused(object); // Freed.
    allot_counted_drop(weak);
    assert_one_fault(ALLOT_FAULT_OVER_RELEASE, weak);
    assert_int_equal(destroyed, 1);
}

static void dropping_a_weak_reference_twice_spares_the_object(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    allot_counted_weak *const weak = allot_counted_weaken(allot_counted_new(&buffer_type, 8));
    allot_counted_drop(weak);
    const snapshot before = take_snapshot(memory, SMALL_HEAP);
    allot_counted_drop(weak);
    assert_one_fault(ALLOT_FAULT_OVER_RELEASE, weak);
    assert_unchanged(&before);
}

static void overflow_is_reported_and_changes_nothing(void **state)
{
    (void)state;
    open_counter(SMALL_HEAP);
    uintptr_t *const object = allot_counted_new(&buffer_type, 8);
    // Counting this far would take seconds.
    object[-1] = ALLOT_COUNTED_MAX - 1;
    object[-2] += 2 * (ALLOT_COUNTED_MAX - 1);
    assert_non_null(allot_retain(object));
    allot_counted_weak *const weak = allot_counted_weaken(object);
    const snapshot before = take_snapshot(memory, SMALL_HEAP);
    assert_null(allot_retain(object));
    assert_one_fault(ALLOT_FAULT_COUNT_OVERFLOW, object);
    assert_null(allot_counted_upgrade(weak));
    assert_one_fault(ALLOT_FAULT_COUNT_OVERFLOW, weak);
    assert_null(allot_counted_weaken(object));
    assert_one_fault(ALLOT_FAULT_COUNT_OVERFLOW, object);
    assert_unchanged(&before);
    allot_release(object);
    assert_int_equal(allot_counted_references(object), ALLOT_COUNTED_MAX - 1);
}

static size_t deepest;

static void destroy_by_draining(void *object)
{
    deepest = ++depth > deepest ? depth : deepest;
    allot_release(((node *)object)->children[0]);
    allot_release(allot_counted_new(&buffer_type, 8));
    allot_counter_drain(&counter, SIZE_MAX);
    depth--;
}

static void destructors_that_allocate_and_drain_use_bounded_stack(void **state)
{
    (void)state;
    open_counter((size_t)4 * SMALL_HEAP);
    static const allot_counted_type type = {&counter, destroy_by_draining};
    node *first = NULL;
    for (int i = 0; i < 200; i++) {
        node *const made = allot_counted_new(&type, sizeof *made);
        made->children[0] = first;
        first = made;
    }
    allot_release(first);
    assert_in_range(deepest, 2, 16);
    assert_all_freed();
}

static void failing_each_request_in_turn_leaks_nothing(void **state)
{
    (void)state;
#if ALLOT_GUARDS
    open_counter(SMALL_HEAP);
    for (uint32_t nth = 1; nth <= 30; nth++) {
        size_t count = 30;
        allot_fail_request(parent, nth, ALLOT_FAIL_FROM_THEN_ON);
        allot_release(make_chain(&count));
        assert_int_equal(count, nth - 1);
        allot_counter_drain(&counter, SIZE_MAX);
        assert_all_freed();
    }
#else
    skip();
#endif
}

static void guards_blame_a_leak_on_the_call_that_made_it(void **state)
{
    (void)state;
#if ALLOT_GUARDS
    open_counter(SMALL_HEAP);
    assert_non_null(allot_counted_new(&buffer_type, 8));
    assert_non_null(allot_counted_new(&buffer_type, 8));
    allot_leak_group groups[2];
    assert_int_equal(allot_leaks_since(parent, (allot_checkpoint){0}, groups, 2).group_count, 2);
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(an_object_is_zeroed_aligned_and_lives_until_its_last_release),
        PROMISE(null_is_ignored),
        PROMISE(a_long_chain_goes_in_bounded_steps_without_recursion),
        PROMISE(a_program_that_never_drains_does_not_run_out),
        PROMISE(a_refused_request_empties_the_queue_and_asks_again),
        PROMISE(a_size_that_wraps_is_refused),
        PROMISE(release_later_only_queues),
        PROMISE(a_weak_reference_gives_the_object_only_while_it_lives),
        PROMISE(over_release_is_reported_and_changes_nothing),
        PROMISE(dropping_a_weak_reference_twice_spares_the_object),
        PROMISE(overflow_is_reported_and_changes_nothing),
        PROMISE(destructors_that_allocate_and_drain_use_bounded_stack),
        PROMISE(failing_each_request_in_turn_leaks_nothing),
        PROMISE(guards_blame_a_leak_on_the_call_that_made_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
