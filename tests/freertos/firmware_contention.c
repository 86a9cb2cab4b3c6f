// The main loop, an interrupt and, where there is one, a second core use the heap at once.
#include "allot_freertos.h"
#include "board/cmocka.h"
#include "support/random.h"

#include <stdatomic.h>

enum {
    SLOTS = 8,
    STEPS = 30000
};

typedef struct user {
    uint32_t seed;
    uint8_t *blocks[SLOTS];
    volatile uint32_t allocations;
} user;

static user users[] = {{.seed = 1}, {.seed = 2}, {.seed = 3}};

static void replace_a_block(user *self, void *(*allocate)(size_t), void (*release)(void *))
{
    const uint8_t bytes = (uint8_t)(1U + random_below(&self->seed, 128));
    uint8_t **const slot = &self->blocks[random_below(&self->seed, SLOTS)];
    if (*slot != NULL) {
        assert_int_equal((*slot)[**slot - 1], **slot);
    }
    release(*slot);
    *slot = allocate(bytes);
    assert_non_null(*slot);
    memset(*slot, bytes, bytes);
    self->allocations++;
}

static void on_timer(void)
{
    replace_a_block(&users[1], allot_freertos_alloc_from_isr, allot_freertos_free_from_isr);
}

static atomic_bool second_core_is_busy;

static void on_second_core(void)
{
    for (int step = 0; step < STEPS * 10; step++) {
        replace_a_block(&users[2], pvPortMalloc, vPortFree);
    }
    second_core_is_busy = false;
}

int main(void)
{
    const size_t all = xPortGetFreeHeapSize();
    if (configNUMBER_OF_CORES > 1) {
        second_core_is_busy = true;
        board_start_second_core(on_second_core);
    }
    board_start_timer(97, on_timer);
    // Ends only if the heap leaves interrupts enabled.
    while (users[0].allocations < STEPS || users[1].allocations < 2000 || second_core_is_busy) {
        replace_a_block(&users[0], pvPortMalloc, vPortFree);
    }
    board_stop_timer();

    for (size_t i = 0; i < (size_t)3 * SLOTS; i++) {
        vPortFree(users[i / SLOTS].blocks[i % SLOTS]);
    }
    HeapStats_t stats;
    vPortGetHeapStats(&stats);
    assert_int_equal(stats.xAvailableHeapSpaceInBytes, all);
    assert_int_equal(stats.xNumberOfSuccessfulAllocations,
                     users[0].allocations + users[1].allocations + users[2].allocations);
    assert_int_equal(stats.xNumberOfSuccessfulFrees, stats.xNumberOfSuccessfulAllocations);
    assert_true(allot_heap_check(allot_freertos_heap()));
    return 0;
}
