// Exits with 0 if the heap serves.
#include "allot.h"

int main(void)
{
    static unsigned char memory[4096];
    allot_heap *const heap = allot_heap_init(memory, sizeof memory);
    void *const block = allot_heap_alloc(heap, 80);
    const bool is_served = block != NULL && (uintptr_t)block % ALLOT_ALIGNMENT == 0;
    allot_heap_free(heap, block);
    return is_served && allot_heap_check(heap) ? 0 : 1;
}
