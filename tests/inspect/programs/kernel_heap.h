/// A stand-in for FreeRTOS's heap_4, with its variables and its layout. With KERNEL_HAS_REGIONS it
/// is heap_5 with configENABLE_HEAP_PROTECTOR.
#ifndef ALLOT_TESTS_INSPECT_KERNEL_HEAP_H
#define ALLOT_TESTS_INSPECT_KERNEL_HEAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct kernel_region {
    uint8_t *start;
    size_t bytes;
} kernel_region;

void vPortDefineHeapRegions(const kernel_region *regions);
void *pvPortMalloc(size_t bytes);
void vPortFree(void *block);

enum {
    KERNEL_BLOCK_BYTES = 200,
    KERNEL_MOST_BLOCKS = 64,
};

extern void *kernel_blocks[KERNEL_MOST_BLOCKS];

/// Fills the heap with blocks of KERNEL_BLOCK_BYTES, frees every other one, and loses the second.
void fragment_kernel_heap(void);

#endif
