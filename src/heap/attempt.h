/// For allocators built on heaps, which have somewhere else to try: calls that neither count nor
/// report a lack of memory. Faults are reported as ever. Alignments are powers of two.
#ifndef ALLOT_HEAP_ATTEMPT_H
#define ALLOT_HEAP_ATTEMPT_H

#include <allot/heap.h>

/// With guards, the block is Allot's own: see GUARD_OWNER_ALLOT. For a block of the program's, use
/// allot_heap_ward instead.
void *allot_heap_try_alloc(allot_heap *heap, size_t alignment, size_t bytes);

typedef struct resize_result {
    void *block;       ///< Where the block now is; NULL if it has to move elsewhere.
    size_t kept_bytes; ///< What a move would copy, if it has to.
    bool is_fault;
} resize_result;

/// Resizes `block` within itself and its free neighbours.
resize_result allot_heap_try_resize(allot_heap *heap, void *block, size_t alignment, size_t bytes);

/// As allot_heap_add_region, for a heap that nobody else can reach yet.
allot_region_status allot_heap_add_region_unlocked(allot_heap *heap, void *region, size_t bytes);

/// Whether `bytes` at `memory`, which do not wrap, share any with the heap's state or blocks.
bool allot_heap_overlaps(allot_heap *heap, const void *memory, size_t bytes);

#endif
