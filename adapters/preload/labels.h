/// A cache in front of the map, which lets free find a slot's mark and bin after one load, not
/// three.
///
/// A chunk of slots labels each page whose last byte it holds and in which a slot starts, unless a
/// page a multiple of LABELLED_BYTES away has that place in the table. So a label that is read for
/// a live block is its chunk's, and stays as it is, or else has a key that is far away, however it
/// is changing.
#ifndef ALLOT_PRELOAD_LABELS_H
#define ALLOT_PRELOAD_LABELS_H

#include "local/layout.h"

enum {
    LABEL_PAGE_BYTES = 4096,
    LABEL_COUNT = 1 << 18,
    LABELLED_BYTES = LABEL_COUNT * LABEL_PAGE_BYTES,
    /// Further than any slot from its chunk's first, and nearer than a page with the same place.
    LABEL_REACH_BYTES = LABELLED_BYTES / 2,
};

typedef struct label {
    /// The label_key of the chunk's `first`. 0 while the place is vacant.
    _Alignas(32) shared_word key;
    shared_word owner; ///< Likewise, and set first.
    local_mark *marks;
    uint32_t inverse;
    uint16_t slots;
    uint16_t bin_offset;
} label;

extern label labels[LABEL_COUNT];

ALLOT_INLINE label *label_for(uintptr_t address)
{
    return &labels[address / LABEL_PAGE_BYTES % LABEL_COUNT];
}

/// Keeps low addresses, NULL among them, far from the key of a vacant place.
ALLOT_INLINE uintptr_t label_key(uintptr_t address)
{
    return address + LABELLED_BYTES;
}

/// The label of the chunk that `block` lies in, if its page has it. Sets `*offset` from `first`.
ALLOT_INLINE const label *label_near(const void *block, uint32_t *offset)
{
    const label *const place = label_for((uintptr_t)block);
    const uintptr_t distance = label_key((uintptr_t)block) - shared_load(NULL, &place->key);
    *offset = (uint32_t)distance;
    // In 32 bits no key is far from every address.
    return ALLOT_LIKELY(sizeof(uintptr_t) > 4 && distance < LABEL_REACH_BYTES) ? place : NULL;
}

ALLOT_INLINE local_chunk *label_chunk(const label *near)
{
    return pointer_to((uintptr_t)near->marks - sizeof(local_books) - LOCAL_HEADER_BYTES);
}

#endif
