/// A real heap, and every call that can be made on it.
#ifndef ALLOT_TESTS_EXHAUSTIVE_HEAP_WORLD_H
#define ALLOT_TESTS_EXHAUSTIVE_HEAP_WORLD_H

#include "exhaustive/heap_model.h"

typedef struct heap_trial {
    uint32_t room; ///< The bytes that blocks can have. One that is never freed takes the rest.
    /// The sizes to ask for, rising, and then 0. Each gives a block of another size.
    uint32_t requests[MAX_BLOCKS + 1];
    uint32_t alignment; ///< Unless 0, each request is also made at this.

    /// Unless 0, no call goes beyond these limits, and none may fail.
    uint32_t most_blocks;
    uint32_t peak_bytes;

    /// Whether states differ by what earlier calls left in free memory. If not, each is explored
    /// with what the shortest way to it left.
    bool counts_stale_bytes;
    void (*sabotage)(heap_model *model); ///< Unless NULL, runs after each call.
} heap_trial;

/// Asks for a block of every multiple of `unit` up to `most` bytes, in the least bytes that give
/// it.
void request_every(heap_trial *trial, uint32_t unit, uint32_t least, uint32_t most);

exploration explore_heap(const heap_trial *trial);

#endif
