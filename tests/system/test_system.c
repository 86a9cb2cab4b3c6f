#include "support/accounts.h"
#include "support/sharing.h"
#include "support/testing.h"

#include "adapters/system/allot_system.h"
#include "adapters/system/provider.h"

#include <allot/check.h>

enum {
    BYTES = 1 << 16,
};

static allot_memory offered;

allot_memory allot_freertos_memory(void)
{
    return offered;
}

static allot_memory also_offered = {.is_absent = true};

allot_memory allot_libc_memory(void)
{
    return also_offered;
}

static void start_again_with(size_t bytes)
{
    assert_true(allot_system_forget());
    offered = (allot_memory){.address = bytes != 0 ? fenced_memory(bytes) : NULL, .bytes = bytes};
}

static void without_memory_requests_fail_until_a_region_is_added(void **state)
{
    (void)state;
    start_again_with(0);
    assert_null(allot_system_heap());
    assert_null(allot_system_alloc(10));
    assert_null(allot_system_realloc(NULL, 10));
    assert_null(allot_system_alloc_from((allot_wish){.prefers = ALLOT_RAM_FAST}, 10));
    assert_int_equal(take_reports().shortages, 3);
    assert_int_equal(allot_system_stats().total_bytes, 0);
    allot_system_free(NULL);
    allot_system_free(&offered);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, &offered);

    assert_int_equal(allot_system_add_region(fenced_memory(8), 8), ALLOT_REGION_UNUSABLE);
    assert_int_equal(allot_system_add_region(fenced_memory(BYTES), BYTES), ALLOT_REGION_ADDED);
    assert_non_null(allot_system_alloc(10));
}

static void the_plain_calls_take_blocks_of_any_bank(void **state)
{
    (void)state;
    start_again_with(BYTES);
    void *const early = allot_system_alloc(100);
    uint8_t *const dma = fenced_memory(BYTES);
    assert_int_equal(allot_system_add_bank(dma, BYTES, ALLOT_RAM_DMA | ALLOT_RAM_RESERVED),
                     ALLOT_REGION_ADDED);
    void *const frame = allot_system_alloc_from((allot_wish){.needs = ALLOT_RAM_DMA}, 100);
    allot_system_alloc_from((allot_wish){.needs = ALLOT_RAM_DMA}, 100);
    fill_pattern(frame, 100, 1);

    uint8_t *const moved = allot_system_realloc(frame, 1514);
    assert_in_range(moved, dma, dma + BYTES);
    assert_true(moved != frame && has_pattern(moved, 100, 1));
    assert_int_equal((uintptr_t)moved % ALLOT_CACHE_LINE_BYTES, 0);
    assert_int_equal(allot_system_usable_size(moved), 1536);
    allot_system_free(moved);
    allot_system_free(early);

    assert_non_null(allot_system_alloc(BYTES / 2));
    assert_null(allot_system_alloc(BYTES / 2)); // The reserved bank has room.
    assert_int_equal(assert_accounts_agree(allot_system_as_allocator()).total_bytes, 2 * BYTES);
}

static void memory_cannot_be_both_a_bank_and_a_region(void **state)
{
    (void)state;
    start_again_with(BYTES);
    uint8_t *const memory = fenced_memory(BYTES);
    assert_int_equal(allot_system_add_bank(memory, BYTES, ALLOT_RAM_FAST), ALLOT_REGION_ADDED);
    assert_int_equal(allot_system_add_region(memory + 4096, 4096), ALLOT_REGION_OVERLAPS);
    assert_int_equal(allot_system_add_bank(offered.address, BYTES, 0), ALLOT_REGION_OVERLAPS);
}

static bool check_system_heap(allot_instance *self)
{
    (void)self;
    return allot_heap_check(allot_system_heap());
}

static void threads_that_race_to_open_it_get_one_heap(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        start_again_with(BYTES);
        assert_threads_can_share(allot_system_as_allocator(), check_system_heap, 8, 20);
        assert_int_equal(allot_system_stats().used_bytes, 0);
        assert_int_equal(allot_system_stats().failures, 0);
    }
}

static void *taken_by_interrupt;

static void interrupt(void)
{
    after_unlock = NULL;
    taken_by_interrupt = allot_system_alloc(BYTES / 2);
}

static void an_interrupt_during_the_opening_finds_both_adapters_memory(void **state)
{
    (void)state;
    start_again_with(2048);
    uint8_t *const memory = fenced_memory(BYTES + 2048);
    offered.address = memory;
    also_offered = (allot_memory){.address = memory + 2048, .bytes = BYTES, .is_absent = true};
    after_unlock = interrupt;
    assert_non_null(allot_system_alloc(1));
    also_offered = (allot_memory){.is_absent = true};
    assert_non_null(taken_by_interrupt);
}

static void a_pass_of_the_check_goes_on_into_a_bank_that_is_added_meanwhile(void **state)
{
    (void)state;
    allot_check_cursor cursor = {0};
    start_again_with(0);
    assert_int_equal(allot_check_step(allot_system_as_allocator(), &cursor, 1), ALLOT_CHECK_SOUND);
    start_again_with(BYTES);
    assert_int_equal(allot_check_step(allot_system_as_allocator(), &cursor, 3), ALLOT_CHECK_MORE);
    assert_int_equal(allot_system_add_bank(fenced_memory(BYTES), BYTES, ALLOT_RAM_FAST),
                     ALLOT_REGION_ADDED);
    allot_heap *const added = allot_banks_heap(allot_system_banks(), 1);
    uint8_t *const frame = allot_heap_alloc(added, 100);
    frame[allot_heap_usable_size(added, frame)] ^= 1U;
    assert_int_equal(allot_check_step(allot_system_as_allocator(), &cursor, SIZE_MAX),
                     ALLOT_CHECK_DAMAGED);
    assert_ptr_equal(cursor.culprit, frame);
}

int main(void)
{
    const struct CMUnitTest system_heap[] = {
        PROMISE(without_memory_requests_fail_until_a_region_is_added),
        PROMISE(the_plain_calls_take_blocks_of_any_bank),
        PROMISE(memory_cannot_be_both_a_bank_and_a_region),
        PROMISE(an_interrupt_during_the_opening_finds_both_adapters_memory),
        PROMISE(a_pass_of_the_check_goes_on_into_a_bank_that_is_added_meanwhile),
        PROMISE(threads_that_race_to_open_it_get_one_heap),
    };
    return cmocka_run_group_tests(system_heap, NULL, NULL);
}
