// Guards through pvPortMalloc, with memory cleared on free or with a plan.
#include "guard/firmware.h"

#include "allot_freertos.h"
#include "board/stack_depth.h"

#include <string.h>

static uint8_t *blocks[6];

SITE_FUNCTION static void allocate_each_way(void)
{
    blocks[0] = pvPortMalloc(10);
    blocks[1] = allot_freertos_alloc_from_isr(10);
    blocks[2] = allot_freertos_realloc(pvPortMalloc(10), 0);
    blocks[3] = pvPortCalloc(2, 5);
    blocks[4] = allot_freertos_aligned_alloc(64, 10);
    blocks[5] = allot_freertos_realloc(NULL, 10);
}

SITE_FUNCTION static void free_each_way(void)
{
    vPortFree(blocks[0]);
    allot_freertos_free_from_isr(blocks[1]);
    vPortFree(blocks[2]);
    NO_TAIL_CALL();
}

#ifdef configHEAP_CLEAR_MEMORY_ON_FREE
enum {
    SECRET_BYTES = 400
};

/// Resizes a secret that lies just after the only hole, where it cannot simply move.
static void assert_no_copy_is_left_by_resizing_to(size_t bytes)
{
    void *const hole = pvPortMalloc(SECRET_BYTES / 2);
    uint8_t *const secret = memset(pvPortMalloc(SECRET_BYTES), 's', SECRET_BYTES);
    void **filler = NULL;
    for (void **next = NULL; (next = pvPortMalloc(sizeof *next)) != NULL; filler = next) {
        *next = filler;
    }
    vPortFree(hole);
    allot_empty_quarantine(allot_system_as_allocator());

    uint8_t *const resized = allot_freertos_realloc(secret, bytes);
    assert_true(resized != NULL || bytes > SECRET_BYTES);
    uint8_t *const kept = resized != NULL ? resized : secret;
    const size_t kept_bytes = bytes < SECRET_BYTES ? bytes : SECRET_BYTES;
    size_t strays = 0;
    for (const volatile uint8_t *at = secret; at != secret + SECRET_BYTES; at++) {
        strays += (uintptr_t)at - (uintptr_t)kept >= kept_bytes && *at == 's' ? 1U : 0U;
    }
    assert_in_range(strays, 0, 4); // Bookkeeping may hold that byte by chance.

    vPortFree(kept);
    while (filler != NULL) {
        void **const before = *filler;
        vPortFree(filler);
        filler = before;
    }
    allot_empty_quarantine(allot_system_as_allocator());
}
#endif

#ifndef ALLOT_PLAN_HEADER
static void check_and_free_an_overrun_block(void)
{
    uint8_t *const block = pvPortMalloc(10);
    ((volatile uint8_t *)block)[10] ^= 1U;
    assert_false(allot_heap_check(allot_freertos_heap()));
    vPortFree(block);
    (void)claim_fault(ALLOT_FAULT_OVERRUN, block);
}
#endif

int main(void)
{
    const allot_allocator heap = allot_system_as_allocator();
    const size_t free_bytes = xPortGetFreeHeapSize();
    current_owner.number = 2;
    allocate_each_way();
    for (size_t i = 0; i < 6; i++) {
        assert_site_in(label_of(blocks[i]).allocated_at, allocate_each_way);
    }
    assert_int_equal(allot_account_of(heap, current_owner).live_bytes, 50);
#ifdef ALLOT_PLAN_HEADER
    assert_int_equal(allot_slab_class_usage(allot_system_pools(), 0).used_slots, 3);
#endif

    free_each_way();
    for (size_t i = 0; i < 3; i++) {
        vPortFree(blocks[i]);
        assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, blocks[i]).label.freed_at,
                       free_each_way);
    }
    blocks[0][4] = 1;
    allot_empty_quarantine(heap);
    assert_int_equal(claim_fault(ALLOT_FAULT_WRITE_AFTER_FREE, blocks[0]).offset, 4);

    assert_true(allot_set_quota(heap, current_owner, 30));
    assert_null(pvPortMalloc(1));
    for (size_t i = 3; i < 6; i++) {
        vPortFree(blocks[i]);
    }
    HeapStats_t stats;
    assert_int_equal(xPortGetFreeHeapSize(), free_bytes);
    vPortGetHeapStats(&stats);
    assert_int_equal(stats.xAvailableHeapSpaceInBytes, free_bytes);
    assert_int_equal(stats.xNumberOfSuccessfulAllocations, stats.xNumberOfSuccessfulFrees);
#ifdef configHEAP_CLEAR_MEMORY_ON_FREE
    current_owner.number = 3;
    allot_empty_quarantine(heap);
    assert_no_copy_is_left_by_resizing_to(SECRET_BYTES + 8);
    assert_no_copy_is_left_by_resizing_to(SECRET_BYTES - 100);
#endif
    assert_int_equal(fault_count, 0);
#ifndef ALLOT_PLAN_HEADER
    assert_in_range(stack_bytes_of(check_and_free_an_overrun_block), 1, 1024); // As documented.
#endif
    return 0;
}
