/// A STAND-IN, not FreeRTOS: the names that the store needs to wait. The test supplies them.
#ifndef ALLOT_TESTS_STAND_IN_SEMPHR_H
#define ALLOT_TESTS_STAND_IN_SEMPHR_H

#include "FreeRTOS.h"

#define configSUPPORT_STATIC_ALLOCATION 1
#define portMAX_DELAY UINT32_MAX

typedef uint32_t TickType_t;
typedef struct stand_in_task *TaskHandle_t;
typedef struct {
    TaskHandle_t holder;
} StaticSemaphore_t;
typedef StaticSemaphore_t *SemaphoreHandle_t;

SemaphoreHandle_t xSemaphoreCreateMutexStatic(StaticSemaphore_t *memory);
void vSemaphoreDelete(SemaphoreHandle_t mutex);
BaseType_t xSemaphoreTake(SemaphoreHandle_t mutex, TickType_t ticks);
BaseType_t xSemaphoreGive(SemaphoreHandle_t mutex);
TaskHandle_t xTaskGetCurrentTaskHandle(void);
void taskYIELD(void);

#endif
