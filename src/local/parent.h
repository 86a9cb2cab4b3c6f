/// What a group needs of its parent. The linker chooses one: heap_parent.c, or the Linux malloc's.
/// Any thread may call these, with no lock held.
#ifndef ALLOT_LOCAL_PARENT_H
#define ALLOT_LOCAL_PARENT_H

#include "local/layout.h"

typedef enum local_purpose {
    LOCAL_FOR_SLOTS,
    LOCAL_FOR_DENSE_SLOTS, ///< Every page of which is likely to be written soon.
    LOCAL_FOR_BLOCK,
    LOCAL_FOR_ZEROS, ///< A block, which the parent zeroes unless it knows that it need not.
} local_purpose;

/// Whole cache lines that the map can cover.
typedef struct local_grant {
    void *memory; ///< NULL if there are none to be had, which is not yet a failure.
    uintptr_t home;
} local_grant;

local_grant allot_local_parent_take(allot_local_group *group, size_t bytes, local_purpose purpose);
void allot_local_parent_give(allot_local_group *group, local_grant grant, size_t bytes);

/// Returns where the memory now is, or NULL if it is unchanged.
void *allot_local_parent_resize(allot_local_group *group, local_grant grant, size_t old_bytes,
                                size_t bytes);

/// Sets the map's entries for the stretches from that of `from` to that of `to`.
void allot_local_parent_map(allot_local_group *group, uintptr_t from, uintptr_t to,
                            const local_chunk *chunk);

/// Told when a chunk of slots gets an owner, or another, and with NULL before it goes back. Nothing
/// else is changing the chunk's header meanwhile.
void allot_local_parent_note_owner(const local_chunk *chunk, const allot_local *owner);

/// As local_chunk_by_map, for any pointer.
local_chunk *allot_local_parent_find(allot_local_group *group, const void *block);

/// Records and reports a request that failed for lack of memory.
void allot_local_parent_refuse(allot_local_group *group, size_t bytes, size_t alignment);

#endif
