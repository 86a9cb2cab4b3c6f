// A kernel's heap that is built on malloc, so that each call is wrapped several times over.
#include "kernel.h"

#include <stdlib.h>

void *pvPortMalloc(size_t bytes)
{
    void *const block = malloc(bytes);
    if (block == NULL) {
        vApplicationMallocFailedHook();
    }
    return block;
}

void vPortFree(void *block)
{
    free(block);
}
