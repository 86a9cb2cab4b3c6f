/// What a program promises never to exceed.
#ifndef ALLOT_TOOL_BOUND_LIMITS_H
#define ALLOT_TOOL_BOUND_LIMITS_H

#include "engine/setup.h"

#include <allot/bound.h>

#define LIMITS_NONE                                                                                \
    ((heap_limits){                                                                                \
        .peak_bytes = ALLOT_UNLIMITED, .blocks = ALLOT_UNLIMITED, .largest = ALLOT_UNLIMITED})

/// At most `count` live blocks of the sizes above the class before, up to `bytes`.
typedef struct class_limit {
    uint64_t bytes;
    uint64_t count;
} class_limit;

typedef struct typed_limits {
    heap_limits totals;
    class_limit classes[ALLOT_SLAB_MAX_ROWS]; ///< Rising. If there are any, no request is larger.
    size_t class_count;
} typed_limits;

static inline uint64_t lesser_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t greater_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
