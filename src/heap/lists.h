/// Size classes, and their lists of free blocks.
///
/// The lists form two tiers of 32, each with a word that maps the lists that have a block, smallest
/// class in the top bit.
///
///     exact:   below 256 bytes, a class for each size
///     ranged:  four classes for each doubling up to 2 KiB, then one
#ifndef ALLOT_HEAP_LISTS_H
#define ALLOT_HEAP_LISTS_H

#include "heap/layout.h"

enum {
    TIER_LISTS = 32,
    /// Also below every link, so that a `previous` can hold either.
    LIST_COUNT = 2 * TIER_LISTS,
    RANGED_FROM_BYTES = 256,
    COARSE_FROM_BYTES = 2048,
};

/// Without an instruction for it, a count of zeros is worth some code to avoid.
#define SHUNS_COUNTING_ZEROS (!ALLOT_COUNTS_ZEROS && !ALLOT_FOR_SIZE)

typedef enum list_tier {
    TIER_EXACT,
    TIER_RANGED,
} list_tier;

typedef struct size_class {
    list_tier tier;
    uint32_t index; ///< Within the tier.
} size_class;

ALLOT_INLINE size_class exact_class(uint32_t bytes)
{
    return (size_class){.tier = TIER_EXACT, .index = bytes / 8U};
}

/// For `bytes` from 256 up to COARSE_FROM_BYTES.
ALLOT_INLINE uint32_t doublings_from_256(uint32_t bytes)
{
    return bytes >= 1024U ? 2U : bytes / 512U;
}

ALLOT_INLINE size_class ranged_class(uint32_t bytes)
{
    const uint32_t zeros = leading_zeros(bytes);
    if (ALLOT_UNLIKELY(bytes >= COARSE_FROM_BYTES)) {
        return (size_class){.tier = TIER_RANGED, .index = 32U - zeros};
    }
    // The top three bits, from 4 to 7, pick the quarter. 256 bytes have a shift of 6.
    const uint32_t shift = SHUNS_COUNTING_ZEROS ? 6U + doublings_from_256(bytes) : 29U - zeros;
    return (size_class){.tier = TIER_RANGED, .index = (bytes >> shift) + shift * 4U - 28U};
}

ALLOT_STEP size_class class_of(uint32_t bytes)
{
    return bytes < RANGED_FROM_BYTES ? exact_class(bytes) : ranged_class(bytes);
}

ALLOT_INLINE uint32_t list_number(size_class class)
{
    return class.tier * TIER_LISTS + class.index;
}

ALLOT_INLINE size_class class_numbered(uint32_t number)
{
    return (size_class){.tier = (list_tier)(number / TIER_LISTS), .index = number % TIER_LISTS};
}

/// The link to the end of a list's first block.
ALLOT_INLINE allot_word *list_head(const allot_heap *heap, uint32_t number)
{
    return header_at(heap, handle_ref(heap)) + number;
}

/// How many lists have a head: fewer than LIST_COUNT in a small heap.
ALLOT_INLINE uint32_t list_count(const allot_heap *heap)
{
    const uint32_t room = (state_of(heap)->first_block - handle_ref(heap)) / 4U;
    return room < LIST_COUNT ? room : LIST_COUNT;
}

ALLOT_INLINE allot_word *map_of(const allot_heap *heap, list_tier tier)
{
    // Counting down from the handle takes one instruction less than indexing `maps`.
    return list_head(heap, 0) + (int32_t) ~(uint32_t)tier;
}

ALLOT_INLINE uint32_t map_bit(size_class class)
{
    return 0x80000000U >> class.index;
}

/// Puts the block that ends at `end` first on a list.
ALLOT_INLINE void push_block(allot_heap *heap, size_class class, heap_ref end)
{
    *map_of(heap, class.tier) |= map_bit(class);
    const uint32_t number = list_number(class);
    const heap_ref next = *list_head(heap, number);
    *previous_before(heap, end) = number;
    *list_head(heap, number) = end;
    *next_before(heap, end) = next;
    *previous_before(heap, next) = end;
}

// Whether a list runs empty is hard to predict, and these cores pay dearly for a wrong guess.
#if defined(__x86_64__) || defined(__aarch64__)
#define UNMAPS_WITHOUT_BRANCH 1
#else
#define UNMAPS_WITHOUT_BRANCH 0
#endif

/// Makes `next` the first block of a list. Returns whether that leaves it empty, to be unmapped.
ALLOT_INLINE bool skip_to(allot_heap *heap, uint32_t number, heap_ref next)
{
    *list_head(heap, number) = next;
    *previous_before(heap, next) = number;
    return ALLOT_LIKELY(next == handle_ref(heap));
}

ALLOT_INLINE void unmap(allot_heap *heap, size_class class)
{
    *map_of(heap, class.tier) ^= map_bit(class);
}

/// Both of those, for UNMAPS_WITHOUT_BRANCH.
ALLOT_INLINE void skip_and_unmap(allot_heap *heap, size_class class, heap_ref next)
{
    (void)skip_to(heap, list_number(class), next);
    *map_of(heap, class.tier) ^= map_bit(class) & (0U - (uint32_t)(next == handle_ref(heap)));
}

/// Takes the block that ends at `end` off its list.
ALLOT_STEP void unlist_block(allot_heap *heap, heap_ref end)
{
    const uint32_t previous = *previous_before(heap, end);
    const heap_ref next = *next_before(heap, end);
    if (ALLOT_LIKELY(previous < LIST_COUNT)) {
        if (UNMAPS_WITHOUT_BRANCH) {
            skip_and_unmap(heap, class_numbered(previous), next);
        } else if (skip_to(heap, previous, next)) {
            unmap(heap, class_numbered(previous));
        }
    } else {
        *next_before(heap, previous) = next;
        *previous_before(heap, next) = previous;
    }
}

/// Makes a free block, larger than a sliver, of memory that is on no list.
ALLOT_STEP void list_block(allot_heap *heap, heap_ref start, heap_ref end)
{
    const uint32_t bytes = end - start;
    mark_free(heap, start, end, TAG_LISTED);

    // The hint favours the longer path, which sets the worst case, over the more common one.
    if (!ALLOT_FOR_SIZE && ALLOT_UNLIKELY(bytes < RANGED_FROM_BYTES)) {
        push_block(heap, exact_class(bytes), end);
    } else {
        push_block(heap, class_of(bytes), end);
    }
}

/// As list_block, for any size.
ALLOT_STEP void file_block(allot_heap *heap, heap_ref start, heap_ref end)
{
    if (is_sliver(end - start)) {
        mark_free(heap, start, end, TAG_SLIVER);
    } else {
        list_block(heap, start, end);
    }
}

/// Whether `number`, which may be any value, is that of the list for `bytes`, and that is a coarse
/// one.
ALLOT_INLINE bool is_coarse_list_for(uint32_t number, uint32_t bytes)
{
    const uint32_t top_bit = number - TIER_LISTS - 1U;
    return bytes >= COARSE_FROM_BYTES && top_bit < 32U && bytes >> top_bit == 1U;
}

/// Gives the listed block that ends at `end` an earlier start, and puts it first on the right list.
/// `may_stay` asks to look whether it is there already, as a large block often is.
ALLOT_STEP void extend_block(allot_heap *heap, heap_ref start, heap_ref end, bool may_stay)
{
    const uint32_t bytes = end - start;
    if (ALLOT_FOR_SIZE || !may_stay || bytes < RANGED_FROM_BYTES) {
        unlist_block(heap, end);
        list_block(heap, start, end);
        return;
    }
    mark_free(heap, start, end, TAG_LISTED);
    if (SHUNS_COUNTING_ZEROS && is_coarse_list_for(*previous_before(heap, end), bytes)) {
        return;
    }
    const size_class class = ranged_class(bytes);
    if (*previous_before(heap, end) != list_number(class)) {
        unlist_block(heap, end);
        push_block(heap, class, end);
    }
}

#endif
