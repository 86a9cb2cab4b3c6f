#include "pool/take.h"

#if !ALLOT_GUARDS
ALLOT_FUNCTION void *allot_pool_alloc(allot_pool *pool)
{
    return pool_take_block(pool);
}
#endif
