/// allot_store_freertos.h over a stand-in with no scheduler: the test says which task is running.
#include "adapters/store/allot_store_freertos.h"
#include "fixture.h"

struct stand_in_task {
    allot_txn txn;
};

static struct stand_in_task tasks[5];
static TaskHandle_t running;
static uint32_t tick_count;
static allot_store_freertos mutexes;
static uint32_t equal_waiters;

SemaphoreHandle_t xSemaphoreCreateMutexStatic(StaticSemaphore_t *memory)
{
    memory->holder = NULL;
    return memory;
}

void vSemaphoreDelete(SemaphoreHandle_t mutex)
{
    fail_msg("%p was deleted", (void *)mutex);
}

BaseType_t xSemaphoreTake(SemaphoreHandle_t mutex, TickType_t ticks)
{
    if (mutex->holder != NULL) {
        assert_int_not_equal(ticks, portMAX_DELAY);
        tick_count += ticks;
        return 0;
    }
    mutex->holder = running;
    return 1;
}

BaseType_t xSemaphoreGive(SemaphoreHandle_t mutex)
{
    assert_ptr_equal(mutex->holder, running);
    mutex->holder = NULL;
    return 1;
}

TaskHandle_t xTaskGetCurrentTaskHandle(void)
{
    return running;
}

/// A waiter of equal priority passes through the first mutex.
void taskYIELD(void)
{
    assert_int_not_equal(mutexes.each[0].waiters, 0);
    if (equal_waiters != 0) {
        equal_waiters--;
        assert_int_equal(xSemaphoreTake(mutexes.each[0].handle, 0), 1);
        mutexes.each[0].waiters--;
        allot_store_freertos_give(&mutexes.base, 0);
    }
}

// There is no other task to keep out.
void stand_in_enter_critical(void)
{
}

void stand_in_exit_critical(void)
{
}

static uint32_t read_ticks(void)
{
    return tick_count;
}

static allot_store_status begin_as(size_t task, allot_store *store, allot_txn_mode mode)
{
    running = &tasks[task];
    return allot_txn_begin(&running->txn, store, mode, &(allot_deadline){read_ticks, 100});
}

static void tasks_wait_for_readers_and_never_for_themselves(void **state)
{
    (void)state;
    allot_store *const store = open_shop(1, 1);
    assert_true(allot_store_share_freertos(store, &mutexes));
    for (size_t i = 0; i < ALLOT_STORE_FREERTOS_READERS; i++) {
        assert_ok(begin_as(i, store, ALLOT_TXN_READ));
    }
    assert_status(begin_as(3, store, ALLOT_TXN_READ), LATE);
    assert_status(begin_as(4, store, ALLOT_TXN_WRITE), LATE);
    assert_int_equal(tick_count, 2 * 101);
    for (running = tasks; running < tasks + ALLOT_STORE_FREERTOS_READERS; running++) {
        allot_txn_rollback(&running->txn);
    }
    assert_ok(begin_as(4, store, ALLOT_TXN_WRITE));
    assert_status(allot_txn_begin(&tasks[0].txn, store, ALLOT_TXN_READ, NULL), BUSY);
    allot_txn_rollback(&running->txn);
}

static void a_newcomer_lets_each_woken_waiter_go_first(void **state)
{
    (void)state;
    allot_store *const store = open_shop(1, 1);
    assert_true(allot_store_share_freertos(store, &mutexes));
    // The last waiter has a lower priority, and does not run.
    equal_waiters = 3;
    mutexes.each[0].waiters = equal_waiters + 1;
    assert_ok(begin_as(0, store, ALLOT_TXN_READ));
    assert_int_equal(equal_waiters, 0);
}

int run_freertos_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(tasks_wait_for_readers_and_never_for_themselves),
        PROMISE(a_newcomer_lets_each_woken_waiter_go_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
