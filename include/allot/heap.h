/// The general-purpose heap: any size, any order, in constant time.
///
/// A block costs a 4-byte header, and is rounded up to ALLOT_ALIGNMENT. "Constant" time means that
/// the call has no loop and takes the lock once. docs/heap.md has the limits, and
/// docs/guarantees.md says which faults are caught for certain.
#ifndef ALLOT_HEAP_H
#define ALLOT_HEAP_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/hooks.h>
#include <allot/inspect.h>

#include <stdbool.h>
#include <stddef.h>

ALLOT_BEGIN_DECLARATIONS

/// The sizes that a region may have, at any address.
#define ALLOT_HEAP_MIN_BYTES                                                                       \
    ((size_t)(ALLOT_ALIGNMENT <= 32 ? 256 : 384) + ALLOT_GUARD_STATE_BYTES +                       \
     (size_t)2 * ALLOT_GUARD_FRONT_BYTES)
#define ALLOT_HEAP_MAX_BYTES ((size_t)1 << 30)

/// The number of regions in one heap, the first included.
#define ALLOT_HEAP_MAX_REGIONS 8

typedef struct allot_heap allot_heap;

typedef enum allot_region_status {
    ALLOT_REGION_ADDED,
    ALLOT_REGION_UNUSABLE,  ///< NULL, or of a size that allot_heap_init would refuse.
    ALLOT_REGION_OVERLAPS,  ///< It shares memory with a region of this heap.
    ALLOT_REGION_TOO_MANY,  ///< The heap has ALLOT_HEAP_MAX_REGIONS already.
    ALLOT_REGION_TOO_FAR,   ///< 64-bit only: part of it lies 2 GiB or more from the heap's handle.
    ALLOT_REGION_TOO_LARGE, ///< A heap begun in under 1 KiB has no size class for so large a block.
} allot_region_status;

#define allot_heap_init ALLOT_LINK_NAME(allot_heap_init)

/// Makes a heap of `memory`, which may be unaligned and dirty. The heap's state lives inside it,
/// and there is nothing to destroy. Returns NULL if `memory` is NULL or `bytes` is outside
/// ALLOT_HEAP_MIN_BYTES to ALLOT_HEAP_MAX_BYTES.
///
/// Time: one step for each size class; touches only the two ends of `memory`.
allot_heap *allot_heap_init(void *memory, size_t bytes);

/// Gives the heap more memory, at any time. No block ever spans two regions, even adjacent ones.
/// A refusal changes nothing.
///
/// Time: one step for each size class and region.
allot_region_status allot_heap_add_region(allot_heap *heap, void *memory, size_t bytes);

/// Returns a block of at least `bytes`, aligned to ALLOT_ALIGNMENT, or NULL if none can be had.
/// Zero bytes give a block like any other.
///
/// Time:   constant.
/// Faults: DAMAGE if the header of the free block that would serve was overwritten.
void *allot_heap_alloc(allot_heap *heap, size_t bytes);

/// As allot_heap_alloc, for `count` times `bytes`, zeroed. A product that overflows gives NULL.
///
/// Time: constant, plus the zeroing, which runs outside the lock.
void *allot_heap_calloc(allot_heap *heap, size_t count, size_t bytes);

/// As allot_heap_alloc, at a multiple of `alignment`. Needs a free block with room for the worst
/// misalignment, and keeps none of that slack. NULL if `alignment` is no power of two.
///
/// Time: constant.
void *allot_heap_aligned_alloc(allot_heap *heap, size_t alignment, size_t bytes);

/// Resizes `block`, in place if it can, and keeps its contents up to the lesser size. A NULL
/// `block` allocates. NULL is returned only on failure, and `block` is then live and intact:
/// shrinking never fails, and zero bytes leave the least block, still to be freed.
///
/// Time:   constant, plus the copy if the block moves, which runs outside the lock.
/// Faults: as allot_heap_free and allot_heap_alloc.
void *allot_heap_realloc(allot_heap *heap, void *block, size_t bytes);

/// As allot_heap_realloc, with the result at a multiple of `alignment`. A block that is not so
/// aligned has to move, which can fail even when it shrinks.
void *allot_heap_aligned_realloc(allot_heap *heap, void *block, size_t alignment, size_t bytes);

/// Returns `block` to the heap and merges it with free neighbours. NULL is ignored.
///
/// Time:   constant.
/// Faults: FOREIGN_POINTER, MISALIGNED_POINTER, BAD_HEADER or DOUBLE_FREE for the pointer; DAMAGE
///         if a neighbour's header was overwritten. The heap is left unchanged.
/// Misses: a stale pointer to a block that has since been handed out again.
void allot_heap_free(allot_heap *heap, void *block);

/// The bytes of `block` that the caller may use: at least what was asked for. 0 for NULL.
///
/// Time:   constant.
/// Faults: as allot_heap_free.
size_t allot_heap_usable_size(allot_heap *heap, const void *block);

/// The largest request that succeeds now: one byte more fails. 0 if every request fails.
///
/// Time: constant.
size_t allot_heap_largest_alloc(allot_heap *heap);

/// Time: constant.
allot_stats allot_heap_stats(allot_heap *heap);

/// Sets the low-water mark to what is free now.
///
/// Time: constant.
void allot_heap_reset_low_water(allot_heap *heap);

/// Shows `visit` every block, used and free, region by region and in order of address. The heap may
/// be used meanwhile, by the visitor too: each block that stays live throughout is seen exactly
/// once. Returns false if the walk ended at damage.
///
/// Time: linear in the blocks; the lock is held for a few at a time. It passes over blocks again
///       when those just behind its place are freed meanwhile.
bool allot_heap_walk(allot_heap *heap, allot_visitor *visit, void *context);

/// Verifies every header and free list, at any ALLOT_CHECKS. Returns false on damage, and
/// does not call allot_on_fault. allot_check_step does the same in steps, and says where.
///
/// Time: as allot_heap_walk.
bool allot_heap_check(allot_heap *heap);

allot_allocator allot_heap_as_allocator(allot_heap *heap);

/// Defined only with guards: allot_heap_alloc and allot_heap_free for a wrapper, which names its
/// own caller. allot_realloc_at and allot_free_at do the same in any build, in more time.
void *allot_heap_guarded_alloc(allot_heap *heap, size_t bytes, allot_site site);
void allot_heap_guarded_free(allot_heap *heap, void *block, allot_site site);

ALLOT_END_DECLARATIONS

#endif
