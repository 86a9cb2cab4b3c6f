/// Lets FreeRTOS tasks share a store. It needs configUSE_MUTEXES. Interrupts may not use the store.
#ifndef ALLOT_STORE_FREERTOS_H
#define ALLOT_STORE_FREERTOS_H

#include <allot/store.h>

#include "FreeRTOS.h"
#include "semphr.h"
#include "task.h"

/// How many tasks may read at once. More wait their turn.
#ifndef ALLOT_STORE_FREERTOS_READERS
#define ALLOT_STORE_FREERTOS_READERS 3U
#endif

typedef struct allot_freertos_mutex {
    SemaphoreHandle_t handle;
    TaskHandle_t volatile holder;
    volatile uint32_t waiters;
    volatile uint32_t gives;
#if configSUPPORT_STATIC_ALLOCATION
    StaticSemaphore_t memory;
#endif
} allot_freertos_mutex;

typedef struct allot_store_freertos {
    allot_mutexes base;
    allot_freertos_mutex each[ALLOT_STORE_FREERTOS_READERS + 1U];
} allot_store_freertos;

static inline bool allot_store_freertos_wait(allot_freertos_mutex *mutex, uint32_t number,
                                             uint32_t wait)
{
    taskENTER_CRITICAL();
    mutex->waiters = mutex->waiters + 1U;
    taskEXIT_CRITICAL();
    // The kernel passes a priority on only when a wait begins. A task that waits for a reader
    // holds mutex 0, and may inherit through it meanwhile, so it begins again at each tick.
    const TickType_t at_the_door = wait == ALLOT_WAIT_FOREVER ? portMAX_DELAY : (TickType_t)wait;
    const TickType_t patience = number == 0 ? at_the_door : 1;
    bool is_taken = false;
    do {
        is_taken = xSemaphoreTake(mutex->handle, patience) != 0;
    } while (!is_taken && wait == ALLOT_WAIT_FOREVER);
    taskENTER_CRITICAL();
    mutex->waiters = mutex->waiters - 1U;
    taskEXIT_CRITICAL();
    return is_taken;
}

/// The kernel only wakes a waiter, and sends it to the back of the queue if a newcomer takes the
/// mutex before it runs. So newcomers let it run. If it does not, its priority is lower.
static inline void allot_store_freertos_defer(const allot_freertos_mutex *mutex)
{
    while (mutex->holder == NULL && mutex->waiters != 0) {
        const uint32_t gives = mutex->gives;
        taskYIELD();
        if (mutex->gives == gives) {
            return;
        }
    }
}

static inline allot_store_status allot_store_freertos_take(allot_mutexes *base, uint32_t number,
                                                           uint32_t wait)
{
    allot_freertos_mutex *const mutex = &((allot_store_freertos *)(void *)base)->each[number];
    TaskHandle_t caller = xTaskGetCurrentTaskHandle();
    allot_store_freertos_defer(mutex);
    if (xSemaphoreTake(mutex->handle, 0) == 0) {
        if (mutex->holder == caller) {
            return ALLOT_STORE_BUSY;
        }
        if (wait == ALLOT_WAIT_NEVER || !allot_store_freertos_wait(mutex, number, wait)) {
            return ALLOT_STORE_LATE;
        }
    }
    mutex->holder = caller;
    return ALLOT_STORE_OK;
}

static inline void allot_store_freertos_give(allot_mutexes *base, uint32_t number)
{
    allot_freertos_mutex *const mutex = &((allot_store_freertos *)(void *)base)->each[number];
    mutex->holder = NULL;
    mutex->gives = mutex->gives + 1U;
    (void)xSemaphoreGive(mutex->handle);
}

/// Makes the store's transactions wait for each other. `self` must outlive the store. Without
/// configSUPPORT_STATIC_ALLOCATION the mutexes come from the kernel's heap, and this returns false
/// if that is full.
static inline bool allot_store_share_freertos(allot_store *store, allot_store_freertos *self)
{
    for (uint32_t i = 0; i <= ALLOT_STORE_FREERTOS_READERS; i++) {
        allot_freertos_mutex *const mutex = &self->each[i];
#if configSUPPORT_STATIC_ALLOCATION
        mutex->handle = xSemaphoreCreateMutexStatic(&mutex->memory);
#else
        mutex->handle = xSemaphoreCreateMutex();
#endif
        mutex->holder = NULL;
        mutex->waiters = 0;
        mutex->gives = 0;
        if (mutex->handle == NULL) {
            while (i != 0) {
                vSemaphoreDelete(self->each[--i].handle);
            }
            return false;
        }
    }
    self->base.take = allot_store_freertos_take;
    self->base.give = allot_store_freertos_give;
    self->base.readers = ALLOT_STORE_FREERTOS_READERS;
    return allot_store_share(store, &self->base);
}

#endif
