#include "slab/guarded.h"
#include "slab/refuse.h"

ALLOT_FUNCTION void *allot_slab_aligned_alloc(allot_slab *slab, size_t alignment, size_t bytes)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    if (ALLOT_GUARDS) {
        return allot_slab_guarded_request(slab, NULL, alignment, bytes, ALLOT_CALLER);
    }
    if (alignment <= ALLOT_ALIGNMENT) {
        return allot_slab_alloc(slab, bytes);
    }
    allot_heap *const heap = slab_heap(slab);
    if (heap == NULL) {
        return allot_slab_refuse_request(slab, bytes, alignment);
    }
    // Enough for any misalignment, or else the spare pages may be needed.
    const size_t largest = allot_heap_largest_alloc(heap);
    if (bytes > largest || alignment > largest - bytes) {
        allot_slab_trim(slab);
    }
    return allot_heap_aligned_alloc(heap, alignment, bytes);
}
