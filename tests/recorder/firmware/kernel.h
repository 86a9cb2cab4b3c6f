/// FreeRTOS's names.
#ifndef ALLOT_TESTS_RECORDER_FIRMWARE_KERNEL_H
#define ALLOT_TESTS_RECORDER_FIRMWARE_KERNEL_H

#include <stddef.h>

/// The next pvPortMalloc frees it first, as a hook would that gives up a cache.
extern void *spare_block;

void *pvPortMalloc(size_t bytes);
void vPortFree(void *block);
void vApplicationMallocFailedHook(void);

#endif
