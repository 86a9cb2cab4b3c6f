// A kernel's heap that is built on malloc, so that each call is wrapped several times over.
#include "kernel.h"

#include <stdlib.h>

void *spare_block;

void *pvPortMalloc(size_t bytes)
{
    free(spare_block);
    spare_block = NULL;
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
