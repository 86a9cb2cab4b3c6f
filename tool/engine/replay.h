/// Runs a trace on a real allocator and says what happened. Prints nothing.
#ifndef ALLOT_TOOL_ENGINE_REPLAY_H
#define ALLOT_TOOL_ENGINE_REPLAY_H

#include "engine/allocators.h"
#include "trace/trace.h"

typedef enum replay_verdict {
    REPLAY_FITS,
    REPLAY_EXHAUSTED,   ///< The request would fail even if the free bytes were one hole.
    REPLAY_FRAGMENTED,  ///< Enough is free, but no hole is large enough.
    REPLAY_PASSED_OVER, ///< A hole is large enough, but the constant-time search does not try it.
    REPLAY_STRANDED,    ///< Enough is free, but too much of it in a slab's slots of other sizes.
    REPLAY_UNALIGNED,   ///< A hole is large enough, but not with the room to align the block.
} replay_verdict;

/// The allocator at one moment. The last three sizes are what could be asked for, so without a
/// header.
typedef struct replay_snapshot {
    size_t live_blocks;
    size_t live_bytes;      ///< As requested.
    size_t usable_bytes;    ///< With padding. 0 unless the replayer sums_usable_bytes.
    size_t used_bytes;      ///< With headers and padding, and what an arena has not taken back.
    size_t free_bytes;      ///< With headers.
    size_t free_slot_bytes; ///< The part of that which is in a slab's pages, and so in no hole.
    size_t holes;
    size_t merged_hole_bytes; ///< What one hole made of all the holes would hold.
    size_t largest_hole_bytes;
    size_t largest_request_bytes; ///< The most that an alloc would get from a hole.
} replay_snapshot;

typedef struct replay_result {
    const allocator_kind *kind;
    engine_target target;
    replay_verdict verdict;
    size_t heap_bytes;
    size_t pool_bytes;        ///< Planned pools, beside the heap.
    size_t overhead_bytes;    ///< What is not free even before the first event.
    size_t peak_used_bytes;   ///< Counts both copies of a block while a realloc moves it.
    size_t lowest_free_bytes; ///< These three add up to heap_bytes and pool_bytes.
    size_t longest_search;    ///< In free blocks, if the kind searches.
    size_t refused_zeros;     ///< Requests for zero bytes that got NULL. The replay goes on.
    /// If the trace fits, its peak_event. If not, the index of the event that failed.
    size_t event;
    replay_snapshot snapshot; ///< Just after `event`.
} replay_result;

/// The block that an event has just made or resized, or is about to free.
typedef struct replay_placement {
    size_t event;
    /// Of the caller's first byte, from the start of the memory. Planned pools follow the heap.
    size_t offset;
    size_t usable_bytes; ///< From there on: the request with its padding.
} replay_placement;

/// Runs one replay after another in the same memory. Start it as all zero but for the options.
typedef struct replayer {
    /// Told of each event that has a block, in order, by replayer_run. NULL costs nothing.
    void (*observe)(const replay_placement *placement, void *context);
    void *context;
    /// Told now and then how far a replay has come, from 0 to 1. May be NULL.
    void (*progress)(const allocator_kind *kind, size_t heap_bytes, double done);
    bool sums_usable_bytes;

    unsigned char *memory;
    size_t memory_bytes;
    held_block *blocks;
    size_t block_count;
    hole_index index;
} replayer;

typedef enum replay_status {
    REPLAY_SERVED,
    REPLAY_REFUSED,
} replay_status;

/// `heap_bytes` must be within the limits of the kind. Fills in `result`, unless that is NULL.
///
/// Time: the allocator's own for each event, but logarithmic for a list heap, and for a result at
/// most two walks. With guards, a result runs the events up to the peak twice.
replay_status replayer_run(replayer *self, const trace_log *trace, const allocator_setup *setup,
                           size_t heap_bytes, replay_result *result);

void replayer_release(replayer *self);

/// The address at which a replay takes the memory to start. 0 stands for any that is well aligned.
uint64_t replay_address(const trace_log *trace, const allocator_setup *setup);

/// The share of the free memory that one request cannot get, from 0 to 1.
double replay_fragmentation(const replay_snapshot *snapshot);

#endif
