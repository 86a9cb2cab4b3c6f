// Firmware whose functions the tests call in an emulator.
#include "kernel_heap.h"
#include "world.h"

#include <string.h>

/// Calls the part with this number. PART_COUNT is the kernel's heap.
void call_part(uint32_t part);

__attribute__((noinline)) void call_part(uint32_t part)
{
    if (part != PART_COUNT) {
        world_call((world_part)part);
        return;
    }
    void **block = &kernel_blocks[world_random(WORLD_BLOCKS)];
    if (*block == NULL) {
        const uint32_t bytes = 1 + world_random(100);
        *block = memset(pvPortMalloc(bytes), 'k', bytes);
    } else {
        vPortFree(*block);
        *block = NULL;
    }
}

int main(void)
{
    world_open(1);
    fragment_kernel_heap();
    call_part(world_random(PART_COUNT));
    return 0;
}
