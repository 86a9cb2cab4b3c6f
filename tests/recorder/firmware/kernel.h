/// FreeRTOS's names.
#ifndef ALLOT_TESTS_RECORDER_FIRMWARE_KERNEL_H
#define ALLOT_TESTS_RECORDER_FIRMWARE_KERNEL_H

#include <stddef.h>

void *pvPortMalloc(size_t bytes);
void vPortFree(void *block);
void vApplicationMallocFailedHook(void);

#endif
