// usage: kernel_process [lose-table]
// A Linux process that fragments heap_5 in three regions, and stops for gdb.
#include "kernel_heap.h"

#include <signal.h>

static uint8_t banks[3][2048];
static kernel_region regions[4];

int main(int argc, char **argv)
{
    (void)argv;
    volatile kernel_region *table = regions;
    for (size_t i = 0; i < 3; i++) {
        table[i].start = banks[i] + i;
        table[i].bytes = 1500;
    }
    vPortDefineHeapRegions(regions);
    for (size_t i = 0; argc > 1 && i < 3; i++) {
        table[i].bytes = 0;
    }
    fragment_kernel_heap();
    return raise(SIGTRAP) + (kernel_blocks[argc] == NULL);
}
