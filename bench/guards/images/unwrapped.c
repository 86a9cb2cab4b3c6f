// An allocator that costs next to nothing, for the linker to wrap.
#include <stddef.h>

void *pvPortMalloc(size_t bytes);
void vPortFree(void *block);

void *pvPortMalloc(size_t bytes)
{
    static char block[8];
    (void)bytes;
    return block;
}

void vPortFree(void *block)
{
    (void)block;
}
