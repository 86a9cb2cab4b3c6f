#include "heap/guarded.h"

ALLOT_FUNCTION void *allot_heap_calloc(allot_heap *heap, size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    void *const block = ALLOT_GUARDS ? allot_heap_guarded_alloc(heap, product, ALLOT_CALLER)
                                     : allot_heap_alloc(heap, product);
    return block == NULL ? NULL : ALLOT_MEMSET(block, 0, count * bytes);
}
