// Allocating, freeing and statistics, under whatever settings this is built with.
#include "freertos/fixture.h"

#include "heap/counts.h"

#include <string.h>

static void assert_one_failure(size_t bytes)
{
    assert_int_equal(app.failures, configUSE_MALLOC_FAILED_HOOK);
    assert_int_equal(app.failed_bytes, configUSE_MALLOC_FAILED_HOOK ? bytes : 0);
    assert_int_equal(allot_freertos_failed_bytes(), bytes);
    app.failures = 0;
}

static void blocks_are_aligned_and_apart(void **state)
{
    (void)state;
    void *blocks[100];
    for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = must_malloc(i + 1);
        assert_in_range(allot_freertos_usable_size(blocks[i]), i + 1, i + ALLOT_ALIGNMENT + 8);
        fill_pattern(blocks[i], allot_freertos_usable_size(blocks[i]), i);
    }
    for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
        assert_true(has_pattern(blocks[i], allot_freertos_usable_size(blocks[i]), i));
        vPortFree(blocks[i]);
    }
    assert_int_equal(heap_stats().xNumberOfFreeBlocks, 1);
}

static void zero_bytes_and_sizes_that_wrap_fail_and_call_the_hook(void **state)
{
    (void)state;
    const size_t before = xPortGetFreeHeapSize();
    for (size_t below = 0; below <= 65; below++) {
        const size_t bytes = 0 - below;
        assert_null(pvPortMalloc(bytes));
        assert_one_failure(bytes);
        assert_null(allot_freertos_aligned_alloc(64, bytes));
        assert_one_failure(bytes);
        assert_null(allot_freertos_realloc(NULL, bytes | (SIZE_MAX - 127)));
        assert_one_failure(bytes | (SIZE_MAX - 127));
    }
    assert_int_equal(xPortGetFreeHeapSize(), before);
    assert_int_equal(heap_stats().xNumberOfSuccessfulAllocations, 0);
}

static void calloc_zeroes_and_an_overflow_skips_the_hook(void **state)
{
    (void)state;
    vPortFree(memset(must_malloc(300), 0xFF, 300));
    assert_memory_equal(pvPortCalloc(3, 100), (uint8_t[300]){0}, 300);

    assert_null(pvPortCalloc(SIZE_MAX / 2 + 1, 2));
    assert_int_equal(app.failures, 0);
    assert_null(pvPortCalloc(SIZE_MAX / 3, 3));
    assert_one_failure(SIZE_MAX);
    assert_null(pvPortCalloc(7, 0));
    assert_one_failure(0);
}

static void realloc_keeps_the_contents_and_the_block_when_it_fails(void **state)
{
    (void)state;
    void *block = allot_freertos_realloc(NULL, 10);
    fill_pattern(block, 10, 1);
    for (size_t bytes = 20; bytes < 5000; bytes *= 2) {
        must_malloc(bytes / 4); // In the way.
        block = allot_freertos_realloc(block, bytes);
        assert_true(has_pattern(block, bytes / 2, 1));
        assert_int_equal((uintptr_t)block % portBYTE_ALIGNMENT, 0);
        fill_pattern(block, bytes, 1);
    }
    assert_null(allot_freertos_realloc(block, HEAP_BYTES));
    assert_one_failure(HEAP_BYTES);
    assert_true(has_pattern(block, 2560, 1));

    assert_ptr_equal(allot_freertos_realloc(block, 0), block);
    assert_in_range(allot_freertos_usable_size(block), 1, 64);
    vPortFree(block);
    assert_non_null(allot_freertos_realloc(NULL, 0));
}

static void realloc_keeps_a_block_in_the_kind_of_ram_that_it_needs(void **state)
{
    (void)state;
    skip_unless(!ALLOT_FREERTOS_TRACE_INTERRUPTS); // Tracing would then need the adapter's lock.
    const allot_wish wish = {.needs = ALLOT_RAM_DMA};
    uint8_t *const dma = fenced_memory(8192);
    assert_int_equal(allot_system_add_bank(dma, 8192, ALLOT_RAM_DMA | ALLOT_RAM_RESERVED),
                     ALLOT_REGION_ADDED);
    void *const block = allot_system_alloc_from(wish, 100);
    assert_non_null(allot_system_alloc_from(wish, 100)); // In the way.
    vTaskSuspendAll(); // The system heap's own calls are not traced.
    traceMALLOC(block, allot_freertos_usable_size(block) + 4);
    (void)xTaskResumeAll();
    const uint8_t *const moved = allot_freertos_realloc(block, 3000);
    assert_in_range(moved, dma, dma + 8192);
    assert_int_equal((uintptr_t)moved % ALLOT_CACHE_LINE_BYTES, 0);
}

static void aligned_blocks_meet_both_the_request_and_the_port(void **state)
{
    (void)state;
    for (size_t alignment = 1; alignment <= 4096; alignment *= 2) {
        const uintptr_t address = (uintptr_t)allot_freertos_aligned_alloc(alignment, 1);
        assert_true(address != 0 && address % alignment == 0 && address % portBYTE_ALIGNMENT == 0);
    }
    assert_null(allot_freertos_aligned_alloc(0, 1));
    assert_null(allot_freertos_aligned_alloc(3, 1));
    assert_int_equal(app.failures, 0);
}

static void the_low_water_mark_holds_until_it_is_reset(void **state)
{
    (void)state;
    const size_t all = xPortGetFreeHeapSize();
    assert_in_range(all, HEAP_BYTES - 450, HEAP_BYTES);
    void *const block = must_malloc(1000);
    const size_t low = all - allot_freertos_usable_size(block) - 4;
    assert_int_equal(xPortGetFreeHeapSize(), low);
    vPortFree(block);
    assert_int_equal(xPortGetFreeHeapSize(), all);
    assert_int_equal(xPortGetMinimumEverFreeHeapSize(), low);
    xPortResetHeapMinimumEverFreeHeapSize();
    assert_int_equal(xPortGetMinimumEverFreeHeapSize(), all);
}

static void the_free_bytes_are_read_without_a_lock(void **state)
{
    (void)state;
    must_malloc(1);
    const unsigned long before = locks_taken;
    assert_int_equal(xPortGetFreeHeapSize(), xPortGetMinimumEverFreeHeapSize());
    assert_int_equal(locks_taken, before);
}

static void the_statistics_have_all_seven_fields(void **state)
{
    (void)state;
    skip_unless(portBYTE_ALIGNMENT <= ALLOT_ALIGNMENT); // Or there are holes in front of blocks.
    const size_t all = xPortGetFreeHeapSize();
    void *const blocks[] = {must_malloc(60), must_malloc(124), must_malloc(252), must_malloc(60)};
    vPortFree(blocks[0]);
    vPortFree(blocks[2]);
    vPortFree(NULL);

    const HeapStats_t stats = heap_stats();
    assert_int_equal(stats.xAvailableHeapSpaceInBytes, all - 128 - 64);
    assert_int_equal(stats.xSizeOfLargestFreeBlockInBytes, all - 512);
    assert_int_equal(stats.xSizeOfSmallestFreeBlockInBytes, 64);
    assert_int_equal(stats.xNumberOfFreeBlocks, 3);
    assert_int_equal(stats.xMinimumEverFreeBytesRemaining, all - 512);
    assert_int_equal(stats.xNumberOfSuccessfulAllocations, 4);
    assert_int_equal(stats.xNumberOfSuccessfulFrees, 2);
    assert_true(allot_heap_check(allot_freertos_heap()));
}

static void a_full_heap_has_statistics(void **state)
{
    (void)state;
    skip_unless(portBYTE_ALIGNMENT <= ALLOT_ALIGNMENT);
    const size_t largest = heap_stats().xSizeOfLargestFreeBlockInBytes;
    assert_null(pvPortMalloc(largest - 3));
    must_malloc(largest - 4);

    const HeapStats_t stats = heap_stats();
    assert_int_equal(stats.xAvailableHeapSpaceInBytes, 0);
    assert_int_equal(stats.xNumberOfFreeBlocks, 0);
    assert_int_equal(stats.xSizeOfLargestFreeBlockInBytes, 0);
    assert_int_equal(stats.xSizeOfSmallestFreeBlockInBytes, SIZE_MAX);
}

static void the_statistics_hold_the_lock_for_four_holes_at_most(void **state)
{
    (void)state;
    void *blocks[240];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = must_malloc(16);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
        vPortFree(blocks[i]);
    }
    const unsigned long before = locks_taken;
    assert_true(heap_stats().xNumberOfFreeBlocks > COUNT_OF(blocks) / 2);
    assert_true(locks_taken - before >= COUNT_OF(blocks) / 2 / 4);
}

static void the_counts_pass_two_to_the_31st(void **state)
{
    (void)state;
    allot_heap *const heap = allot_freertos_heap();
    *list_head(heap, TWICE_ALLOCATIONS_HEAD) += 2U * INT32_MAX;
    *list_head(heap, FREES_HEAD) += INT32_MAX;
    must_malloc(1);
    vPortFree(must_malloc(1));
    assert_int_equal(heap_stats().xNumberOfSuccessfulAllocations, INT32_MAX + 2U);
    assert_int_equal(heap_stats().xNumberOfSuccessfulFrees, INT32_MAX + 1U);
}

static void a_bad_pointer_is_reported_and_not_counted_cleared_or_traced(void **state)
{
    (void)state;
    void *const block = must_malloc(100);
    must_malloc(100);
    vPortFree(block);
    const size_t events = app.traced_events;
    uint8_t *const foreign = fenced_memory(64);
    const snapshot before = take_snapshot(foreign, 64);

    vPortFree(block);
    assert_one_fault(ALLOT_FAULT_DOUBLE_FREE, block);
    assert_null(allot_freertos_realloc(block, 10));
    assert_one_failure(10);
    assert_one_fault(ALLOT_FAULT_DOUBLE_FREE, block);
    vPortFree(foreign + 16);
    assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, foreign + 16);

    assert_unchanged(&before);
    assert_int_equal(heap_stats().xNumberOfSuccessfulFrees, 1);
    assert_int_equal(app.traced_events, events);
    assert_int_equal(app.failures, 0);
}

static bool heap_holds_run_of(uint8_t value)
{
    const uint8_t *const memory = (const uint8_t *)allot_freertos_heap();
    size_t run = 0;
    for (size_t i = 0; i < HEAP_BYTES - 256 && run < 4; i++) {
        run = memory[i] == value ? run + 1 : 0;
    }
    return run == 4;
}

static void clearing_leaves_nothing_of_a_block_that_is_freed_moved_or_shrunk(void **state)
{
    (void)state;
    skip_unless(FREERTOS_CLEARS);
    uint8_t *block = must_malloc(200);
    memset(block, 0xC1, allot_freertos_usable_size(block));
    assert_true(heap_holds_run_of(0xC1));
    vPortFree(block);
    assert_false(heap_holds_run_of(0xC1));

    block = memset(must_malloc(200), 0xC2, 200);
    must_malloc(200);
    block = allot_freertos_realloc(allot_freertos_realloc(block, 1000), 3);
    assert_int_equal(block[2], 0xC2);
    assert_false(heap_holds_run_of(0xC2));
}

static void the_protector_refuses_to_follow_an_overwritten_link(void **state)
{
    (void)state;
    skip_unless(FREERTOS_PROTECTS);
    uint8_t *const blocks[] = {must_malloc(124), must_malloc(124), must_malloc(124),
                               must_malloc(124)};
    assert_int_equal(app.canaries, 1);
    vPortFree(blocks[1]);
    uint32_t *const links = (uint32_t *)(void *)(blocks[2] - 16);
    for (size_t link = 0; link < 2; link++) {
        links[link] ^= 0x1000;
        assert_null(allot_system_alloc(124));
        assert_one_fault(ALLOT_FAULT_DAMAGE, blocks[1]);
        vPortFree(blocks[0]);
        assert_one_fault(ALLOT_FAULT_DAMAGE, blocks[0]);
        vPortFree(blocks[2]);
        assert_one_fault(ALLOT_FAULT_DAMAGE, blocks[2]);
        links[link] ^= 0x1000;
    }
    assert_true(allot_heap_check(allot_freertos_heap()));
}

static void an_interrupt_allocates_and_frees_without_the_hook(void **state)
{
    (void)state;
#if ALLOT_FREERTOS_TRACE_INTERRUPTS || !STAND_IN_TRACES
    void *const from_task = must_malloc(10);
    stand_in.is_interrupt = true;
    void *const block = allot_freertos_alloc_from_isr(10);
    assert_true(block != NULL && (uintptr_t)block % portBYTE_ALIGNMENT == 0);
    assert_null(allot_freertos_alloc_from_isr(0));
    assert_null(allot_freertos_alloc_from_isr(HEAP_BYTES));
    allot_freertos_free_from_isr(from_task);
    stand_in.is_interrupt = false;
    vPortFree(block);
    assert_int_equal(app.failures, 0);
    assert_int_equal(heap_stats().xNumberOfSuccessfulFrees, 2);
    assert_int_equal(app.traced_live_bytes, 0);
#else
    // Past the header's static assertion, which promises.sh tests.
    (allot_freertos_free_from_isr)(NULL);
    assert_stopped_at("may_trace_here");
#endif
}

int run_block_tests(void)
{
    const struct CMUnitTest blocks[] = {
        HEAP_PROMISE(blocks_are_aligned_and_apart),
        HEAP_PROMISE(zero_bytes_and_sizes_that_wrap_fail_and_call_the_hook),
        HEAP_PROMISE(calloc_zeroes_and_an_overflow_skips_the_hook),
        HEAP_PROMISE(realloc_keeps_the_contents_and_the_block_when_it_fails),
        HEAP_PROMISE(realloc_keeps_a_block_in_the_kind_of_ram_that_it_needs),
        HEAP_PROMISE(aligned_blocks_meet_both_the_request_and_the_port),
        HEAP_PROMISE(the_low_water_mark_holds_until_it_is_reset),
        HEAP_PROMISE(the_free_bytes_are_read_without_a_lock),
        HEAP_PROMISE(the_statistics_have_all_seven_fields),
        HEAP_PROMISE(a_full_heap_has_statistics),
        HEAP_PROMISE(the_statistics_hold_the_lock_for_four_holes_at_most),
        HEAP_PROMISE(the_counts_pass_two_to_the_31st),
        HEAP_PROMISE(a_bad_pointer_is_reported_and_not_counted_cleared_or_traced),
        HEAP_PROMISE(clearing_leaves_nothing_of_a_block_that_is_freed_moved_or_shrunk),
        HEAP_PROMISE(the_protector_refuses_to_follow_an_overwritten_link),
        HEAP_PROMISE(an_interrupt_allocates_and_frees_without_the_hook),
    };
    return cmocka_run_group_tests(blocks, NULL, NULL);
}
