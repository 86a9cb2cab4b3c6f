#include "arena/guarded.h"

ALLOT_FUNCTION void *allot_arena_calloc(allot_arena *arena, size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    void *const block = ALLOT_GUARDS ? allot_arena_guarded_request(arena, NULL, ALLOT_ALIGNMENT,
                                                                   product, ALLOT_CALLER)
                                     : allot_arena_alloc(arena, product);
    return block == NULL ? NULL : ALLOT_MEMSET(block, 0, count * bytes);
}
