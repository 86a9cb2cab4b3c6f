/// What a heap's bytes must be, given which blocks are live. It restates the layout and the policy
/// from their documents, and shares no code with the heap.
#ifndef ALLOT_TESTS_EXHAUSTIVE_HEAP_MODEL_H
#define ALLOT_TESTS_EXHAUSTIVE_HEAP_MODEL_H

#include "exhaustive/explore.h"

#include <allot/heap.h>

enum {
    HEADER = 4,
    GRANULE = ALLOT_ROUND_UP(8, ALLOT_ALIGNMENT),
    MAX_BLOCKS = 20,
};

/// Places count from the handle. A block starts at its header.
typedef struct extent {
    uint16_t start;
    uint16_t end;
} extent;

typedef struct heap_model {
    allot_heap *heap;
    extent room; ///< From the first place where a block can start, to the end marker.
    uint32_t block_count;
    extent blocks[MAX_BLOCKS]; ///< By address.
    uint32_t listed_count;
    extent listed[MAX_BLOCKS + 1]; ///< The holes on lists, by class and then in their list's order.
} heap_model;

static inline uint32_t bytes_in(extent block)
{
    return (uint32_t)block.end - block.start;
}

static inline uint8_t *payload_of(const heap_model *model, extent block)
{
    return (uint8_t *)model->heap + block.start + HEADER;
}

/// The space before the block with this index, or after the last. It may be empty.
extent gap_before(const heap_model *model, uint32_t index);

/// Verifies every header, footer, link, head and map against the blocks, and sets `listed`.
breach read_heap(heap_model *model);

/// The hole that the policy chooses for `need` bytes, or an empty one.
extent hole_for(const heap_model *model, uint32_t need);

/// Adds a block, which must lie in one gap.
breach add_block(heap_model *model, extent block);

void remove_block(heap_model *model, uint32_t index);

#endif
