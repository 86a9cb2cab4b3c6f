// With ALLOT_PLAN_HEADER, pools stand in front of the heap for malloc and pvPortMalloc alike.
#include "allot_freertos.h"
#include "board/cmocka.h"

#include <stdlib.h>

static uint32_t used_slots(size_t row)
{
    return allot_slab_class_usage(allot_system_pools(), row).used_slots;
}

int main(void)
{
    const size_t free_bytes = xPortGetFreeHeapSize();
    void *volatile small[] = {malloc(16), pvPortMalloc(1), calloc(2, 8), pvPortMalloc(16)};
    assert_int_equal(used_slots(0), 3);
    assert_int_equal(allot_heap_stats(allot_system_heap()).used_bytes, 24);

    char *const grown = realloc(memcpy(small[0], "kept", 5), 60);
    assert_string_equal(grown, "kept");
    assert_int_equal(used_slots(0), 2);
    assert_int_equal(used_slots(2), 1);
    assert_int_equal(allot_system_usable_size(grown), 64);

    HeapStats_t stats;
    vPortGetHeapStats(&stats);
    assert_int_equal(stats.xAvailableHeapSpaceInBytes, free_bytes - 2 * 16 - 64 - 24);
    allot_check_cursor cursor = {0};
    assert_int_equal(allot_check_step(allot_system_as_allocator(), &cursor, SIZE_MAX),
                     ALLOT_CHECK_SOUND);

    vPortFree(grown);
    for (size_t i = 1; i < 4; i++) {
        free(small[i]);
    }
    xPortResetHeapMinimumEverFreeHeapSize();
    assert_int_equal(xPortGetMinimumEverFreeHeapSize(), free_bytes);

    static uint8_t bank[1024];
    assert_int_equal(allot_system_add_bank(bank, sizeof bank, ALLOT_RAM_DMA),
                     ALLOT_REGION_TOO_MANY);
    return 0;
}
