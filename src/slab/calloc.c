#include "slab/guarded.h"

ALLOT_FUNCTION void *allot_slab_calloc(allot_slab *slab, size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    void *const block = ALLOT_GUARDS ? allot_slab_guarded_request(slab, NULL, ALLOT_ALIGNMENT,
                                                                  product, ALLOT_CALLER)
                                     : allot_slab_alloc(slab, product);
    return block == NULL ? NULL : ALLOT_MEMSET(block, 0, count * bytes);
}
