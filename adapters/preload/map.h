/// The map of local/layout.h, for the whole address space: a table of leaves, each for 4 GiB. Only
/// the pages of it that are written take memory.
#ifndef ALLOT_PRELOAD_MAP_H
#define ALLOT_PRELOAD_MAP_H

#include "adapters/preload/labels.h"

enum {
    MAP_STRETCH_BYTES = 4096,
    /// Linux gives addresses beyond 48 bits only to those who ask.
    MAP_LEAVES = sizeof(uintptr_t) > 4 ? 1 << 16 : 1,
};

/// Each is 0, or the address of a leaf's first entry. The word before that stays zero.
extern shared_word map_leaves[MAP_LEAVES];

/// NULL if no leaf covers `address`.
ALLOT_INLINE shared_word *map_entry_for(uintptr_t address)
{
    const uint64_t number = (uint64_t)address >> 32;
    if (ALLOT_UNLIKELY(number >= MAP_LEAVES)) {
        return NULL;
    }
    shared_word *const leaf = pointer_to(shared_load(NULL, &map_leaves[number]));
    return ALLOT_LIKELY(leaf != NULL) ? leaf + (uint32_t)address / MAP_STRETCH_BYTES : NULL;
}

/// As allot_local_parent_find, but misses a chunk that starts in the leaf before.
ALLOT_INLINE local_chunk *map_find_quickly(const void *block)
{
    uint32_t offset = 0;
    const label *const near = label_near(block, &offset);
    if (ALLOT_LIKELY(near != NULL)) {
        return label_chunk(near);
    }
    const shared_word *const entry = map_entry_for((uintptr_t)block);
    return ALLOT_LIKELY(entry != NULL) ? local_chunk_by_map(entry, block) : NULL;
}

/// Sees that there are leaves for all of `bytes` at `memory`. False if there is no room for one.
bool map_cover(const void *memory, size_t bytes);

/// A leaf in hand, for covering a place that is not known until it is too late to fail. Or NULL.
shared_word *map_borrow_leaf(void);

/// Uses the leaf for `memory` if that needs one, and otherwise keeps it for the next borrower.
void map_return_leaf(shared_word *leaf, const void *memory);

#endif
