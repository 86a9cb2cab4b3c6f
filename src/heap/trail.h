/// Going through a heap's blocks while it changes, for the walk and the check.
///
/// Calls that change the heap know nothing of a trail, so it has to find its place again each time
/// it takes the lock. It remembers some used blocks that it has passed, as anchors, and goes on
/// from the last one whose header is still the same. The heap erases the header of a block that it
/// frees. A trail that has fallen behind also looks at the lists' first blocks, which may be
/// nearer.
#ifndef ALLOT_HEAP_TRAIL_H
#define ALLOT_HEAP_TRAIL_H

#include "heap/layout.h"

enum {
    TRAIL_ANCHORS = 6,
};

/// A used block, as the trail last saw it.
typedef struct trail_anchor {
    heap_ref start;
    heap_ref end;
} trail_anchor;

/// Starts as all zero.
typedef struct heap_trail {
    heap_span span;   ///< Of no length between regions.
    heap_ref unseen;  ///< All before this has been shown. Regions are taken by rising base.
    heap_ref doubted; ///< An anchor after which there seemed to be damage.
    uint32_t strides;
    uint32_t anchor_count;
    trail_anchor anchors[TRAIL_ANCHORS]; ///< By rising address.
} heap_trail;

typedef enum stride_outcome {
    STRIDE_GOES_ON,
    STRIDE_ENDED,
    STRIDE_MET_DAMAGE, ///< At the stride's `start`.
} stride_outcome;

/// A free block, then a used one. Either may be of no length.
typedef struct heap_stride {
    heap_ref before; ///< The used block that ends at `hole`, or 0.
    heap_ref hole;
    heap_ref start;
    heap_ref end;
} heap_stride;

/// Verifies the next stride's headers and footer, in bounded time, and returns with the lock held.
/// `*stride` starts as all zero, and stays so if there are no blocks in it.
stride_outcome allot_heap_take_stride(const allot_heap *heap, heap_trail *trail,
                                      heap_stride *stride, allot_lock_key *key);

/// Outside the lock: shows `visit`, which may be NULL, those blocks of a stride that are new to the
/// trail, and moves past them. Returns the one at which it asked to stop, or NULL.
const void *allot_heap_finish_stride(const allot_heap *heap, heap_trail *trail,
                                     const heap_stride *stride, allot_visitor *visit,
                                     void *context);

#endif
