/// The calls between the files of the engine, which knows its parent only through parent.h.
#ifndef ALLOT_LOCAL_ENGINE_H
#define ALLOT_LOCAL_ENGINE_H

#include "local/parent.h"

/// What work with access leaves for afterwards, since a visitor holds a lock. Starts as zero.
typedef struct local_chores {
    local_chunk *empty;     ///< Chunks of slots for the parent, linked by their books.
    local_request *errands; ///< Large blocks, and requests for chunks that others have adopted.
    uintptr_t weight;       ///< Of the requests that were drained.
    allot_fault fault;
    const void *culprit;
} local_chores;

/// Whether a bin keeps its last chunk when that is empty.
typedef enum local_thrift {
    LOCAL_KEEP_SPARES,
    LOCAL_KEEP_NOTHING,
} local_thrift;

// classes.c

uint32_t allot_local_class_count(const local_shape *shape);
/// `routes` has room up to the local_steps of the largest slot.
void allot_local_open_group(allot_local_group *group, const local_shape *shape,
                            local_class *classes, uint16_t *routes);

// chunks.c: from the parent and back, within the owner's quota.

/// A chunk of vacant slots that is in no ring yet, or NULL.
local_chunk *allot_local_make_chunk(allot_local *local, const local_bin *bin, uint32_t slots,
                                    local_purpose purpose);
void *allot_local_make_large(allot_local *local, size_t alignment, size_t bytes,
                             local_purpose purpose);
/// Where the block now is, or NULL if it is unchanged.
void *allot_local_resize_large(allot_local *local, local_chunk *chunk, size_t bytes);
void allot_local_release(allot_local_group *group, local_chunk *chunk);
bool allot_local_may_hold(const allot_local *local, size_t more_bytes);
void allot_local_charge(allot_local *local, size_t bytes);

ALLOT_INLINE void local_discharge(allot_local *owner, size_t bytes)
{
    (void)shared_add(&owner->lock, &owner->held_bytes, 0U - bytes);
}

// rings.c: all of these need access.

/// Makes a chunk that has a vacancy `local`'s to allocate from.
void allot_local_attach(allot_local *local, local_chunk *chunk);
void allot_local_detach(allot_local *local, local_chunk *chunk);
/// Moves up to a batch of vacant slots into an empty cache.
void allot_local_fill(allot_local *local, local_bin *bin, local_chores *chores);
/// Makes `slots` of a row vacant.
void allot_local_vacate(allot_local *local, local_chunk *chunk, uint32_t row, uint32_t slots,
                        local_chores *chores);
/// Makes the `count` slots on top of a cache vacant. Returns at least how many chunks they lay in.
size_t allot_local_spill(allot_local *local, local_bin *bin, size_t count, local_chores *chores);
/// Lets go of a chunk that `bin` keeps though it is empty. False if there is none.
bool allot_local_drop_spare(allot_local *local, local_bin *bin, local_chores *chores);

// pending.c

/// Sends `slots` of a row, or a large block, to their owner. Returns that local if it needs help.
allot_local *allot_local_send(local_chunk *chunk, uint32_t row, uint32_t slots);
/// Sends what a bin's outbox holds, and helps if that is needed.
void allot_local_send_outbox(local_bin *bin);
/// Drains one step of what has been fetched. Needs access.
void allot_local_drain(allot_local *local, local_thrift thrift, local_chores *chores);
/// Does the chores from work on `local`. Needs no access, and no lock held.
void allot_local_finish(allot_local *local, const local_chores *chores);
/// One step of the pending list, by the local's own thread.
void allot_local_catch_up(allot_local *local);

// visit.c: work on another thread's local.

/// Drains a step of the list, and another if more has come meanwhile. False if it could not visit.
bool allot_local_help(allot_local *owner);
/// As allot_local_group_collect, for one local.
void allot_local_collect(allot_local *owner);
/// Takes a chunk with a vacancy for `bin` from a local that has been left, or returns NULL.
local_chunk *allot_local_adopt(allot_local *local, const local_bin *bin);

// serve.c

/// Any request. `alignment` is a power of two.
void *allot_local_serve(allot_local *local, size_t alignment, size_t bytes, local_purpose purpose);
/// As allot_local_serve, in constant time, without reporting a failure.
void *allot_local_attempt(allot_local *local, size_t alignment, size_t bytes,
                          local_purpose purpose);

// dispose.c

/// The chunk of `block`, if that is live. Otherwise reports a fault of `handle`, and gives NULL.
local_chunk *allot_local_verify(allot_local_group *group, const void *handle, const void *block);
/// Any free by a thread, which need not have a local.
void allot_local_dispose(allot_local_group *group, allot_local *local, void *block);

#endif
