// Uses only the pool.
#include "allot.h"

ALLOT_POOL_DEFINE(one, 16, 8, 1);

int main(void)
{
    allot_pool *const pool = one_init();
    void *const block = allot_pool_alloc(pool);
    const bool is_served = block != NULL && allot_pool_alloc(pool) == NULL;
    allot_pool_free(pool, block);
    return is_served ? 0 : 1;
}
