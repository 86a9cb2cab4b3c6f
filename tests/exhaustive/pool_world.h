/// A real pool, and every call that can be made on it.
#ifndef ALLOT_TESTS_EXHAUSTIVE_POOL_WORLD_H
#define ALLOT_TESTS_EXHAUSTIVE_POOL_WORLD_H

#include "exhaustive/explore.h"

#include <allot/pool.h>

typedef struct pool_trial {
    uint32_t block_bytes; ///< A multiple of the alignment.
    uint32_t alignment;
    uint32_t count; ///< Up to 96.
    /// A block is freed only if this has the bit for its number modulo 32.
    uint32_t freed_bits;
    void (*sabotage)(allot_pool *pool); ///< Unless NULL, runs after each call.
} pool_trial;

exploration explore_pool(const pool_trial *trial);

#endif
