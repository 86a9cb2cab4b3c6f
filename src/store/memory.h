/// The memory that a store is given.
#ifndef ALLOT_STORE_MEMORY_H
#define ALLOT_STORE_MEMORY_H

#include "store/layout.h"

#define STORE_ALIGNMENT 8U

/// Of an extent that adds `count` objects, with their records and nodes. SIZE_MAX if too large.
size_t allot_store_added_bytes(const allot_table *table, uint32_t count);

/// The class's last extent, or NULL if it cannot take `count` more objects or has `extent` already.
store_extent *allot_store_open_end(allot_table *table, uint32_t count, const store_extent *extent);

/// Makes `extent` one for `count` objects, after `last`.
void allot_store_extend(allot_table *table, store_extent *last, store_extent *extent,
                        uint32_t count);

/// Aligns `memory` for any part of a store, and lessens `*bytes` to match: to 0 if none is usable.
ALLOT_INLINE void *store_align(void *memory, size_t *bytes)
{
    const size_t padding = padding_to((uintptr_t)memory, STORE_ALIGNMENT);
    const size_t usable = memory == NULL || *bytes < padding ? 0U : *bytes - padding;
    *bytes = usable < ALLOT_STORE_MAX_BYTES ? usable : ALLOT_STORE_MAX_BYTES;
    return pointer_to((uintptr_t)memory + padding);
}

#endif
