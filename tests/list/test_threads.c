// Built with a real lock, at -O3 and with link-time optimisation.
#include "list/fixture.h"
#include "support/sharing.h"

static bool check_list(allot_instance *self)
{
    return allot_list_heap_check((allot_list_heap *)self);
}

static void threads_share_a_list_heap_and_it_checks_out_meanwhile(void **state)
{
    (void)state;
    const list_fixture f = fresh_list(65536, ALLOT_FIRST_FIT);
    assert_threads_can_share(allot_list_heap_as_allocator(f.heap), check_list, 8, 24000);
    assert_int_equal(allot_list_heap_stats(f.heap).failures, 0);
    assert_int_equal(count_holes(&f), 1);
    assert_int_equal(allot_list_heap_stats(f.heap).used_bytes, 0);
}

static void a_check_releases_the_lock_after_each_block(void **state)
{
    (void)state;
    const list_fixture f = fresh_list(65536, ALLOT_FIRST_FIT);
    for (int i = 0; i < 500; i++) {
        take(&f, 1);
    }
    locks_taken = 0;
    assert_true(allot_list_heap_check(f.heap));
    assert_true(locks_taken > 500);
}

int main(void)
{
    const struct CMUnitTest threads[] = {
        PROMISE(threads_share_a_list_heap_and_it_checks_out_meanwhile),
        PROMISE(a_check_releases_the_lock_after_each_block),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
