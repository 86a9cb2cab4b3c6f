#include "kernel_heap.h"

typedef struct header {
    uintptr_t link;
    size_t bytes;
} header;

#define USED (SIZE_MAX / 2 + 1)

static header xStart;
static header *volatile pxEnd;
static volatile size_t xFreeBytesRemaining;

#ifdef KERNEL_HAS_REGIONS
static volatile uintptr_t xHeapCanary = 0x5EC2E7ED;
#else
enum {
    xHeapCanary
};
static _Alignas(8) uint8_t ucHeap[4096];
#endif

static header *at(uintptr_t address)
{
    return (header *)address; // NOLINT(performance-no-int-to-ptr): links are kept as numbers
}

static header *next_of(const header *block)
{
    return at(block->link ^ xHeapCanary);
}

static void link_to(header *block, const header *next)
{
    block->link = (uintptr_t)next ^ xHeapCanary;
}

static header *after(const header *block)
{
    return at((uintptr_t)block + block->bytes);
}

static void add_region(kernel_region region)
{
    header *first = at(((uintptr_t)region.start + 7) & ~(uintptr_t)7);
    link_to(pxEnd == NULL ? &xStart : pxEnd, first);
    pxEnd = at(((uintptr_t)region.start + region.bytes - sizeof(header)) & ~(uintptr_t)7);
    *pxEnd = (header){.link = xHeapCanary};
    first->bytes = (uintptr_t)pxEnd - (uintptr_t)first;
    link_to(first, pxEnd);
    xFreeBytesRemaining += first->bytes;
}

#ifdef KERNEL_HAS_REGIONS
__attribute__((noinline)) void vPortDefineHeapRegions(const kernel_region *regions)
{
    for (; regions->bytes != 0; regions++) {
        add_region(*regions);
    }
}
#endif

void *pvPortMalloc(size_t bytes)
{
#ifndef KERNEL_HAS_REGIONS
    if (pxEnd == NULL) {
        add_region((kernel_region){ucHeap, sizeof ucHeap});
    }
#endif
    const size_t need = (bytes + sizeof(header) + 7) & ~(size_t)7;
    header *before = &xStart;
    while (next_of(before) != pxEnd && next_of(before)->bytes < need) {
        before = next_of(before);
    }
    header *block = next_of(before);
    if (block == pxEnd) {
        return NULL;
    }
    before->link = block->link;
    if (block->bytes - need > 2 * sizeof(header)) {
        *at((uintptr_t)block + need) = (header){block->link, block->bytes - need};
        block->bytes = need;
        link_to(before, after(block));
    }
    xFreeBytesRemaining -= block->bytes;
    *block = (header){xHeapCanary, block->bytes | USED};
    return block + 1;
}

static void merge_with_next(header *block)
{
    const header *next = next_of(block);
    if (after(block) == next && next != pxEnd) {
        *block = (header){next->link, block->bytes + next->bytes};
    }
}

void vPortFree(void *block)
{
    header *freed = (header *)block - 1;
    freed->bytes &= ~USED;
    xFreeBytesRemaining += freed->bytes;
    header *before = &xStart;
    while ((uintptr_t)next_of(before) < (uintptr_t)freed) {
        before = next_of(before);
    }
    freed->link = before->link;
    link_to(before, freed);
    merge_with_next(freed);
    if (before != &xStart) {
        merge_with_next(before);
    }
}

void *kernel_blocks[KERNEL_MOST_BLOCKS];

void fragment_kernel_heap(void)
{
    size_t count = 0;
    while ((kernel_blocks[count] = pvPortMalloc(KERNEL_BLOCK_BYTES)) != NULL) {
        count++;
    }
    for (size_t i = 0; i < count; i += 2) {
        vPortFree(kernel_blocks[i]);
        kernel_blocks[i] = NULL;
    }
    kernel_blocks[1] = NULL;
}
