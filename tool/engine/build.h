/// What each build of the library offers the tool. Nothing here depends on the build's switches.
#ifndef ALLOT_TOOL_ENGINE_BUILD_H
#define ALLOT_TOOL_ENGINE_BUILD_H

#include "engine/hole_tree.h"
#include "engine/setup.h"
#include "trace/trace.h"

/// Small, so that many stay in the cache.
typedef struct held_block {
    int32_t distance; ///< From the allocator's handle. 0 while the slot is vacant.
    uint32_t bytes;
} held_block;

/// NULL for a vacant slot.
static inline void *held_address(allot_allocator calls, held_block block)
{
    return block.distance == 0 ? NULL : (unsigned char *)calls.self + block.distance;
}

/// A list heap's holes: see list_loop.h.
typedef struct hole_index {
    hole_tree by_address;
    hole_tree finders[32]; ///< One for each alignment that has been asked for,
    uint32_t finder_bits;  ///< which is then a bit of this.
} hole_index;

static inline void hole_index_release(hole_index *index)
{
    hole_tree_release(&index->by_address);
    for (size_t i = 0; i < sizeof index->finders / sizeof *index->finders; i++) {
        hole_tree_release(&index->finders[i]);
    }
}

/// A replay under way.
typedef struct engine_run {
    const trace_log *trace;
    held_block *blocks; ///< One for each of the trace's slots.
    size_t refused_zeros;
    // For a kind that searches.
    size_t longest_search; ///< In free blocks.
    uint64_t excess_steps;
    hole_index *index; ///< NULL leaves every search to the list heap.
    bool is_indexed;
} engine_run;

typedef struct opened_allocator {
    allot_allocator calls; ///< Its `self` is NULL if the allocator refused the memory.
    allot_allocator holes; ///< Whose free blocks can serve any size: the same, or a slab's heap.
    /// Runs the events from `first` up to `end`. Returns the index of the one that fails, or `end`.
    size_t (*run)(allot_allocator calls, engine_run *run, size_t first, size_t end);
    /// The most that an alloc would get from `holes`. NULL if that is what the largest holds. With
    /// guards it empties the quarantine, which changes where later blocks go.
    size_t (*largest_request)(allot_allocator holes);
    /// As allot_walk, but it may leave out the used blocks.
    bool (*walk_holes)(allot_allocator holes, allot_visitor *visit, void *context);
} opened_allocator;

/// A list heap's state, which stands for heap_4's static variables, lies just before this memory.
/// Planned pools lie after it, from the next multiple of ENGINE_MAX_ALIGNMENT.
typedef struct engine_memory {
    unsigned char *start;
    size_t bytes;
} engine_memory;

typedef struct engine_build {
    opened_allocator (*open)(const allocator_setup *setup, engine_memory memory);
    size_t (*pool_bytes)(const allot_slab_row *rows, size_t row_count); ///< allot_slab_bytes.
    size_t list_state_bytes;
    uint64_t (*heap_bound)(heap_limits limits);
    size_t least_heap_bytes;
} engine_build;

#define ENGINE_MAX_ALIGNMENT 64U

/// Named for the alignment and the check level.
extern const engine_build engine_4_0, engine_8_0, engine_16_0, engine_32_0, engine_64_0;
extern const engine_build engine_4_2, engine_8_2, engine_16_2, engine_32_2, engine_64_2;

#endif
