// Recording an allocator takes nothing from its guards and checks.
#include "support/testing.h"

#include <allot/check.h>
#include <allot/guard.h>
#include <allot/heap.h>
#include <allot/recorder.h>

ALLOT_RECORDER_DEFINE(events, 2);

static allot_recorded_allocator recorded;

static allot_allocator recorded_heap(void)
{
    recorded = (allot_recorded_allocator){
        .recorder = events_init(),
        .inner = allot_heap_as_allocator(fenced_heap(8192)),
    };
    return allot_recorded_as_allocator(&recorded);
}

static uintptr_t site_of(allot_allocator allocator, const void *block)
{
    allot_label label;
    assert_true(allot_read_label(allocator, block, &label));
    return label.allocated_at.address;
}

static void a_block_has_its_callers_site_and_each_call_is_noted_once(void **state)
{
    (void)state;
    const allot_allocator allocator = recorded_heap();
    const allot_site site = {(uintptr_t)recorded_heap};
    void *first = allot_alloc(allocator, 10);
    void *second = allot_alloc(allocator, 10);
    assert_int_not_equal(site_of(allocator, first), site_of(allocator, second));
    first = allot_realloc_at(allocator, first, 10, ALLOT_ALIGNMENT, 100, site);
    assert_int_equal(site_of(allocator, first), site.address);
    allot_free(allocator, first);
    assert_int_equal(allot_recorder_now(recorded.recorder).events, 4);
}

static void a_check_finds_the_inner_allocators_damage(void **state)
{
    (void)state;
    const allot_allocator allocator = recorded_heap();
    char *block = allot_alloc(allocator, 10);
    allot_check_cursor cursor = {0};
    assert_int_equal(allot_check_step(allocator, &cursor, SIZE_MAX), ALLOT_CHECK_SOUND);
    block[10]++;
    assert_int_equal(allot_check_step(allocator, &cursor, SIZE_MAX), ALLOT_CHECK_DAMAGED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(a_block_has_its_callers_site_and_each_call_is_noted_once),
        PROMISE(a_check_finds_the_inner_allocators_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
