/// A mapping that holds a heap, and knows which of its pages could go back to the system.
///
/// It is cut into tracts, each of which counts the blocks that touch it. A block is taken to reach
/// a little further than it does, over the words that the heap keeps in the holes on either side.
/// So a tract that counts none holds nothing, and is idle if it may still take memory.
///
/// The caller has a segment to itself for each call.
#ifndef ALLOT_PRELOAD_SEGMENT_H
#define ALLOT_PRELOAD_SEGMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#define SEGMENT_TRACT_BYTES ((size_t)64 << 10)
#define SEGMENT_MOST_BYTES ((size_t)64 << 20)
/// For one that keeps its pages for good.
#define SEGMENT_MOST_RESIDENT_BYTES ((size_t)1 << 30)
/// The most that a segment needs besides the one block that it is made for.
#define SEGMENT_OVERHEAD_BYTES ((size_t)8 << 10)

/// Sums over an arena's segments, which keep them up to date.
typedef struct segment_totals {
    size_t mapped_bytes;
    size_t used_bytes;
    size_t idle_bytes;
    size_t fresh_bytes; ///< Tracts that had to come from the system. The arena resets it.
} segment_totals;

typedef struct segment_tract {
    uint8_t blocks;
    bool is_dirty; ///< If not, it reads as zeros and takes no memory.
} segment_tract;

typedef struct segment {
    TAILQ_ENTRY(segment) neighbours;
    struct arena *arena;
    segment_totals *totals;
    struct allot_heap *heap;
    size_t bytes;
    size_t used_bytes;
    size_t idle_bytes;
    bool is_resident;    ///< It never gives pages back, and so counts nothing in its tracts.
    uint32_t huge_pages; ///< Which of its huge pages the kernel has been asked for.
    segment_tract tracts[SEGMENT_MOST_BYTES / SEGMENT_TRACT_BYTES];
} segment;

/// Makes a segment of zeroed pages, whose size is a multiple of a tract.
segment *segment_open(void *memory, size_t bytes, segment_totals *totals, bool is_resident);

/// Unmaps a segment that has no blocks.
void segment_close(segment *self);

/// A block on a cache line, or NULL. Only its first `*dirty_bytes` can be other than zero.
void *segment_take(segment *self, size_t bytes, size_t *dirty_bytes);

void segment_give(segment *self, void *block, size_t bytes);

/// Resizes a block where it is, if it can.
bool segment_resize(segment *self, void *block, size_t old_bytes, size_t bytes);

/// Asks for the huge page after that of `block`, if nothing has touched it yet.
void segment_expect_growth(segment *self, const void *block);

/// Gives idle tracts back, from the top, until the totals have only `kept_bytes` idle.
void segment_purge(segment *self, size_t kept_bytes);

#endif
