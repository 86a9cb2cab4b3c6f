#include "guard/fixture.h"
#include "support/sharing.h"

static bool check_and_search(allot_instance *self)
{
    (void)self;
    return whole_check() &&
           allot_leaks_since(allocator, allot_take_checkpoint(allocator), NULL, 0).is_complete;
}

static void threads_can_share_it_while_it_is_checked(void **state)
{
    (void)state;
    assert_threads_can_share(allocator, check_and_search, 6, 1500);
    assert_int_equal(allot_account_of(allocator, (allot_owner){0}).live_blocks, 0);
}

static bool mark_every_block(allot_instance *self)
{
    (void)self;
    return allot_leaks_unreachable(allocator, NULL, 0, NULL, 0).is_complete;
}

static void threads_can_resize_blocks_while_a_search_marks_them(void **state)
{
    (void)state;
    assert_threads_can_share(allocator, mark_every_block, 16, 1000); // Large, to run out of room.
}

static void check_as_an_interrupt(void)
{
    after_unlock = NULL;
    assert_true(check_and_search(NULL));
    assert_true(allot_leaks_unreachable(allocator, NULL, 0, NULL, 0).is_complete);
    after_unlock = check_as_an_interrupt;
}

static void a_check_in_the_middle_of_any_call_finds_no_damage(void **state)
{
    (void)state;
    after_unlock = check_as_an_interrupt;
    for (size_t i = 0; i < (size_t)4 * ALLOT_QUARANTINE_BLOCKS; i++) {
        free_here(realloc_here(alloc_here(i), i, 90 - i));
    }
    after_unlock = NULL;
}

static uint8_t *contested;

static void free_as_an_interrupt(void)
{
    free_here(contested);
}

static void of_two_frees_at_once_one_is_a_double_free(void **state)
{
    (void)state;
    for (unsigned unlocks = 0; after_unlock == NULL; unlocks++) {
        contested = alloc_here(20);
        interrupt_after_unlocks(unlocks, free_as_an_interrupt);
        free_here(contested);
        if (after_unlock == NULL) {
            (void)claim_fault(ALLOT_FAULT_DOUBLE_FREE, contested);
        }
    }
    after_unlock = NULL;
    assert_int_equal(allot_account_of(allocator, (allot_owner){0}).live_blocks, 0);
    assert_true(whole_check());
}

int test_threads(void)
{
    const struct CMUnitTest tests[] = {
        SUBJECT_PROMISE(threads_can_share_it_while_it_is_checked),
        SUBJECT_PROMISE(threads_can_resize_blocks_while_a_search_marks_them),
        SUBJECT_PROMISE(a_check_in_the_middle_of_any_call_finds_no_damage),
        SUBJECT_PROMISE(of_two_frees_at_once_one_is_a_double_free),
    };
    return ALLOT_PORT == ALLOT_PORT_NONE ? 0 : RUN_ON_SUBJECTS(tests);
}
