// Accounts, quotas and injected failures.
#include "guard/fixture.h"

static const allot_owner radio = {1};
static const allot_owner logger = {ALLOT_OWNERS - 1};

static void assert_account(allot_owner owner, size_t blocks, size_t bytes, size_t peak)
{
    const allot_account account = allot_account_of(allocator, owner);
    assert_int_equal(account.live_blocks, blocks);
    assert_int_equal(account.live_bytes, bytes);
    assert_int_equal(account.peak_bytes, peak);
}

static void assert_refused(const void *result, size_t bytes)
{
    assert_null(result);
    const reports told = take_reports();
    assert_int_equal(told.shortages, 1);
    assert_int_equal(told.shortage_bytes, bytes);
    assert_int_equal(allot_stats_of(allocator).last_failure.bytes, bytes);
}

static void a_block_is_credited_to_its_owner_whoever_frees_it(void **state)
{
    (void)state;
    current_owner = radio.number;
    void *const first = alloc_here(30);
    (void)alloc_here(12);
    current_owner = logger.number;
    free_here(first);
    assert_account(radio, 1, 12, 42);
    assert_account(logger, 0, 0, 0);
    assert_true(allot_reset_peak(allocator, radio));
    assert_account(radio, 1, 12, 12);
    assert_int_equal(allot_account_of(allocator, radio).quota_bytes, ALLOT_NO_QUOTA);
}

static void a_resized_block_is_charged_once_and_to_who_resized_it(void **state)
{
    (void)state;
    current_owner = radio.number;
    void *const block = realloc_here(alloc_here(60), 60, 70);
    assert_account(radio, 1, 70, 70);
    current_owner = logger.number;
    assert_non_null(realloc_here(block, 70, 80));
    assert_account(radio, 0, 0, 70);
    assert_account(logger, 1, 80, 80);
}

static void a_quota_stops_its_owner_alone_at_the_byte(void **state)
{
    (void)state;
    assert_true(allot_set_quota(allocator, radio, 100));
    current_owner = radio.number;
    uint8_t *block = alloc_here(60);
    fill_pattern(block, 60, 1);
    assert_refused(alloc_here(41), 41);
    assert_non_null(alloc_here(10));
    assert_refused(realloc_here(block, 60, 91), 91);
    block = realloc_here(block, 60, 90);
    assert_true(has_pattern(block, 60, 1));
    assert_account(radio, 2, 100, 100);
    current_owner = logger.number;
    assert_non_null(alloc_here(100));
}

static void a_block_can_be_handed_over_within_the_quota(void **state)
{
    (void)state;
    current_owner = radio.number;
    void *const block = alloc_here(50);
    assert_true(allot_set_quota(allocator, logger, 49));
    assert_false(allot_hand_over(allocator, block, logger));
    assert_account(radio, 1, 50, 50);
    assert_true(allot_set_quota(allocator, logger, 50));
    assert_true(allot_hand_over(allocator, block, logger));
    assert_true(allot_hand_over(allocator, block, logger));
    assert_account(radio, 0, 0, 50);
    assert_account(logger, 1, 50, 50);
    free_here(block);
    assert_account(logger, 0, 0, 50);
    assert_false(allot_hand_over(allocator, block, radio));
    (void)claim_fault(ALLOT_FAULT_DOUBLE_FREE, block);
}

static void an_owner_without_an_account_is_a_fault(void **state)
{
    (void)state;
    void *const block = alloc_here(50);
    const uint8_t numbers[] = {ALLOT_OWNERS, 63, 255};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        current_owner = numbers[i];
        assert_null(alloc_here(1));
        (void)claim_fault(ALLOT_FAULT_UNKNOWN_OWNER, NULL);
        assert_null(realloc_here(block, 50, 1));
        (void)claim_fault(ALLOT_FAULT_UNKNOWN_OWNER, NULL);
        assert_false(allot_set_quota(allocator, (allot_owner){numbers[i]}, 1));
        (void)claim_fault(ALLOT_FAULT_UNKNOWN_OWNER, NULL);
    }
    assert_account((allot_owner){0}, 1, 50, 50);
}

static void the_nth_request_fails_once(void **state)
{
    (void)state;
    for (uint32_t nth = 1; nth <= 40; nth++) {
        assert_true(allot_fail_request(allocator, nth, ALLOT_FAIL_ONCE));
        for (uint32_t request = 1; request <= 40; request++) {
            assert_int_equal(allot_injected_failures(allocator), request > nth);
            void *const block = alloc_here(request);
            if (request == nth) {
                assert_refused(block, request);
            }
            assert_int_equal(block == NULL, request == nth);
            free_here(block);
        }
    }
}

static void requests_fail_from_the_nth_until_that_is_ended(void **state)
{
    (void)state;
    assert_true(allot_fail_request(allocator, 2, ALLOT_FAIL_FROM_THEN_ON));
    uint8_t *const block = alloc_here(10);
    fill_pattern(block, 10, 3);
    assert_refused(alloc_elsewhere(5), 5);
    assert_refused(realloc_here(block, 10, 11), 11);
    assert_refused(allot_aligned_alloc(allocator, tested->max_alignment, 6), 6);
    assert_true(has_pattern(block, 10, 3));
    assert_int_equal(allot_injected_failures(allocator), 3);
    assert_int_equal(allot_stats_of(allocator).failures, 3);
    assert_account((allot_owner){0}, 1, 10, 10);
    assert_true(allot_fail_request(allocator, 0, ALLOT_FAIL_FROM_THEN_ON));
    assert_non_null(alloc_here(10));
}

int test_owners(void)
{
    const struct CMUnitTest tests[] = {
        SUBJECT_PROMISE(a_block_is_credited_to_its_owner_whoever_frees_it),
        SUBJECT_PROMISE(a_resized_block_is_charged_once_and_to_who_resized_it),
        SUBJECT_PROMISE(a_quota_stops_its_owner_alone_at_the_byte),
        SUBJECT_PROMISE(a_block_can_be_handed_over_within_the_quota),
        SUBJECT_PROMISE(an_owner_without_an_account_is_a_fault),
        SUBJECT_PROMISE(the_nth_request_fails_once),
        SUBJECT_PROMISE(requests_fail_from_the_nth_until_that_is_ended),
    };
    return RUN_ON_SUBJECTS(tests);
}
