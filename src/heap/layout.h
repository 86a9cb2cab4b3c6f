/// How a heap lies in memory. docs/design.md gives the reasons.
///
///                             v the handle
///     first region:   | state | list heads | block | block | ... | end marker |
///     second region:  | region table       | block | block | ... | end marker |
///     other regions:                       | block | block | ... | end marker |
///
///     used block:     | header | the caller's bytes ...         |
///     listed block:   | header | ... | previous | next | footer |
///     sliver:         | header | footer |
///
/// Every field is a 32-bit word, so a heap places its blocks alike on every machine. The handle and
/// every header lie 4 bytes past a multiple of 8.
///
/// A used block's header is its size plus a tag, times an odd constant, plus its distance from the
/// handle. Any other word, and the same word in another place or another heap, then reads as a size
/// that leaves the region.
///
/// A free block's header holds its end and its footer holds its start, so each vouches for the
/// other. Free blocks are never neighbours. Each is on the list of its size class, except a sliver,
/// whose 8 bytes have no room for links: it waits for a neighbour to be freed. A list links blocks
/// by their ends, which stay put while their fronts are carved off or merged on.
///
/// The end marker is a used block of no size.
#ifndef ALLOT_HEAP_LAYOUT_H
#define ALLOT_HEAP_LAYOUT_H

#include "base/bits.h"
#include "base/lock.h"
#include "base/record.h"

#include <allot/heap.h>

#define HEAP_MAGIC STAMP_MAGIC('A', 'l', 'H', 'p')

enum {
    HEAP_FORMAT_VERSION = 1,
    HEADER_BYTES = 4,
    SLIVER_BYTES = 8,
    /// Every block's size is a multiple of this.
    GRANULE_BYTES = ALLOT_ROUND_UP(8, ALLOT_ALIGNMENT),
};

/// A place in the heap: on a 32-bit machine its address, and on a wider one its signed distance
/// from the handle.
typedef uint32_t heap_ref;

/// The low bits of a header. A used block's is odd, and all else that the heap writes where a
/// header could lie is even, so nothing left behind can pass for a used block.
typedef enum block_tag {
    TAG_LISTED = 0,
    TAG_USED = 1,
    TAG_SLIVER = 2,
    TAG_USED_AFTER_FREE = 3, ///< The block before this one is free.
    TAG_MASK = 3,
} block_tag;

/// The places at which a region's blocks may start or end.
typedef struct heap_span {
    heap_ref base;
    uint32_t eighths; ///< From `base` to the end marker, in units of 8 bytes.
} heap_span;

typedef struct heap_state {
    allocator_stamp stamp;
    failure_record failures;
    allot_lock lock;
    uint32_t total_bytes;
    uint32_t block_bytes; ///< Used and free together.
    uint32_t region_count;
    heap_ref region_table; ///< 0 until there is a second region.
    heap_ref first_block;
    uint32_t first_eighths;   ///< The first region's span, whose base is the handle.
    uint32_t longest_eighths; ///< The largest block that any region can hold,
    uint32_t longest_request; ///< and the request that fills it.
    free_gauge gauge;
    /// Lists end at the handle, as if a listed block ended there, and this is that block's
    /// `previous`. Storing to it is cheaper than testing for the end.
    allot_word nowhere;
    allot_word maps[2]; ///< Which lists have a block: see lists.h.
} heap_state;

ALLOT_INLINE heap_state *state_of(const allot_heap *heap)
{
    return (heap_state *)pointer_to((uintptr_t)heap) - 1;
}

/// What a heap_ref counts from.
ALLOT_INLINE uintptr_t ref_zero(const allot_heap *heap)
{
    return sizeof(uintptr_t) == sizeof(heap_ref) ? 0U : (uintptr_t)heap;
}

ALLOT_INLINE heap_ref ref_to(const allot_heap *heap, uintptr_t address)
{
    return (heap_ref)(address - ref_zero(heap));
}

ALLOT_INLINE uintptr_t address_of(const allot_heap *heap, heap_ref ref)
{
    return ref_zero(heap) + (uintptr_t)(intptr_t)(int32_t)ref;
}

/// Whether a heap_ref can say where `address` is, as it always can on a 32-bit machine.
ALLOT_INLINE bool within_reach(const allot_heap *heap, uintptr_t address)
{
    return address_of(heap, ref_to(heap, address)) == address;
}

ALLOT_INLINE heap_ref handle_ref(const allot_heap *heap)
{
    return ref_to(heap, (uintptr_t)heap);
}

/// The header of the block that starts at `start`.
ALLOT_INLINE allot_word *header_at(const allot_heap *heap, heap_ref start)
{
    return pointer_to(address_of(heap, start));
}

/// The footer of the free block that ends at `end`.
ALLOT_INLINE allot_word *footer_before(const allot_heap *heap, heap_ref end)
{
    return header_at(heap, end) - 1;
}

/// The link to the end of the next block on the list, or to the handle.
ALLOT_INLINE allot_word *next_before(const allot_heap *heap, heap_ref end)
{
    return header_at(heap, end) - 2;
}

/// The link to the end of the block before on the list. The first block has its list's number.
ALLOT_INLINE allot_word *previous_before(const allot_heap *heap, heap_ref end)
{
    return header_at(heap, end) - 3;
}

/// What the caller is given for the block at `start`.
ALLOT_INLINE void *payload_at(const allot_heap *heap, heap_ref start)
{
    return header_at(heap, start) + 1;
}

/// The size of the block that serves a request of `bytes`, at most ALLOT_HEAP_MAX_BYTES.
ALLOT_INLINE uint32_t block_bytes_for(size_t bytes)
{
    return ((uint32_t)bytes + HEADER_BYTES + GRANULE_BYTES - 1U) & ~(GRANULE_BYTES - 1U);
}

ALLOT_INLINE bool is_sliver(uint32_t bytes)
{
    return GRANULE_BYTES == SLIVER_BYTES && bytes == SLIVER_BYTES;
}

/// A multiple of 8 in eighths, and anything else a huge number: one comparison then checks both
/// range and alignment.
ALLOT_INLINE uint32_t in_eighths(uint32_t bytes)
{
    return rotate_right(bytes, 3);
}

ALLOT_INLINE heap_span first_span(const allot_heap *heap)
{
    return (heap_span){.base = handle_ref(heap), .eighths = state_of(heap)->first_eighths};
}

ALLOT_INLINE heap_ref end_marker_of(heap_span span)
{
    return span.base + span.eighths * 8U;
}

ALLOT_INLINE bool can_start_at(heap_span span, heap_ref ref)
{
    return in_eighths(ref - span.base) < span.eighths;
}

ALLOT_INLINE bool can_end_at(heap_span span, heap_ref ref)
{
    return in_eighths(ref - span.base) <= span.eighths;
}

// Inverses, chosen so that changing any one byte of a header changes its size by 8 MiB or more.
// They move no block, so the tool's replays, which need no such check, bring their own.
#ifndef HEADER_MIX
#define HEADER_MIX 0xFFFEF9FFU
#define HEADER_UNMIX 0xCBDD05FFU
#endif

ALLOT_INLINE void mark_used(allot_heap *heap, heap_ref start, uint32_t bytes, block_tag tag)
{
    *header_at(heap, start) = (bytes + tag) * as_factor(HEADER_MIX) + (start - handle_ref(heap));
}

/// The size plus the tag, if a used block starts at `start`.
ALLOT_INLINE uint32_t read_used(const allot_heap *heap, heap_ref start)
{
    return (*header_at(heap, start) - opaque(start - handle_ref(heap))) * as_factor(HEADER_UNMIX);
}

/// Changes a used block's tag without rewriting its header, so that damage stays damage.
ALLOT_INLINE void retag(allot_heap *heap, heap_ref start, block_tag from, block_tag to)
{
    *header_at(heap, start) += ((uint32_t)to - (uint32_t)from) * HEADER_MIX;
}

ALLOT_INLINE void mark_free(allot_heap *heap, heap_ref start, heap_ref end, block_tag tag)
{
    *header_at(heap, start) = end + tag;
    *footer_before(heap, end) = start + tag;
}

/// For a used block that merges into the one before: its header becomes that of an empty free one.
ALLOT_INLINE void erase_header(allot_heap *heap, heap_ref start)
{
    *header_at(heap, start) = start;
}

#endif
