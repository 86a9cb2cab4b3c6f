/// Memory of its own for each thread, task or core, in chunks from a shared heap.
///
///     allot_local_group *group = allot_local_group_init(heap);      // once
///     allot_local *local = allot_local_join(group, ALLOT_NO_QUOTA); // in each thread
///     allot_local_free(local, allot_local_alloc(local, 40));
///     allot_local_leave(local);
///
/// A local serves one thread at a time, and frees any block of its group. "Constant" time means a
/// number of steps that no backlog, and no number of blocks or threads, can raise. docs/local.md
/// has the limits and the bound on memory.
#ifndef ALLOT_LOCAL_H
#define ALLOT_LOCAL_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/heap.h>
#include <allot/hooks.h>
#include <allot/inspect.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

typedef struct allot_local_group allot_local_group;
typedef struct allot_local allot_local;

typedef struct allot_local_usage {
    size_t held_bytes; ///< Its chunks and large blocks: what the quota limits.
    size_t peak_held_bytes;
    size_t taken_bytes; ///< Of those, live blocks and those that wait on its pending list.
} allot_local_usage;

#define allot_local_group_init ALLOT_LINK_NAME(allot_local_group_init)

/// Makes a group whose state and chunks come from `heap`, which others may go on using. The heap
/// needs a port that locks. Returns NULL if `heap` is NULL or has no room.
///
/// Time: one step for each size class, and for each 256 bytes of the heap.
allot_local_group *allot_local_group_init(allot_heap *heap);

/// Returns all of the group's memory to its heap. False, with the group still usable, while a
/// thread has yet to leave or a block is live. No other call to the group may be under way.
///
/// Time: as allot_local_group_collect.
bool allot_local_group_destroy(allot_local_group *group);

/// Drains every pending list, and returns every empty chunk to the heap. Any thread may call it,
/// as an idle task might. It passes over a local whose thread is just then using its chunks.
///
/// Time: linear in the locals and their backlogs; a lock is held for a constant step.
void allot_local_group_collect(allot_local_group *group);

/// Gives the calling thread a local, which may hold up to `quota_bytes` of the heap. It is one that
/// another thread has left, if there is any: with its chunks, unless there is a quota. Returns NULL
/// if the heap has no room for a new one.
///
/// Time: one step for each local and size class.
allot_local *allot_local_join(allot_local_group *group, size_t quota_bytes);

/// Gives up `local`. Its live blocks stay valid, and other threads adopt their chunks. Another
/// thread may call it for one that has ended outside any call to Allot. NULL is ignored.
///
/// Time: as allot_local_trim.
void allot_local_leave(allot_local *local);

/// Returns a block of at least `bytes`, aligned to ALLOT_ALIGNMENT, or NULL if neither the heap nor
/// the quota allows one. Zero bytes give a block like any other.
///
/// Time:   constant, with no lock and no atomic read-modify-write unless it drains the pending list
///         or calls the heap. A request that would otherwise fail first trims and collects.
/// Faults: DAMAGE if a chunk's header, or a block on the pending list, was overwritten.
void *allot_local_alloc(allot_local *local, size_t bytes);

/// As allot_local_alloc, for `count` times `bytes`, zeroed. A product that overflows gives NULL.
void *allot_local_calloc(allot_local *local, size_t count, size_t bytes);

/// As allot_local_alloc, at a multiple of `alignment`. NULL if that is no power of two.
void *allot_local_aligned_alloc(allot_local *local, size_t alignment, size_t bytes);

/// Resizes any block of the group, and keeps its contents up to the lesser size. A NULL `block`
/// allocates. NULL is returned only on failure, and `block` is then live and intact: shrinking
/// never fails.
///
/// Time:   as allot_local_alloc and allot_local_free, plus the copy.
/// Faults: as those.
void *allot_local_realloc(allot_local *local, void *block, size_t bytes);

/// As allot_local_realloc, with the result at a multiple of `alignment`.
void *allot_local_aligned_realloc(allot_local *local, void *block, size_t alignment, size_t bytes);

/// Frees any block of the group. Another local's goes on that one's pending list, and the call
/// never waits for its thread. If that thread has left or is far behind, the call drains one step
/// of the list for it. NULL is ignored.
///
/// Time:   constant, with locks and atomics as for allot_local_alloc if the block is `local`'s.
/// Faults: FOREIGN_POINTER, MISALIGNED_POINTER or DOUBLE_FREE, whichever threads made the two
///         calls; DAMAGE as for allot_local_alloc. Nothing is changed.
/// Misses: a stale pointer to a block that has since been handed out again.
void allot_local_free(allot_local *local, void *block);

/// Frees a block from an interrupt, or from a thread that has no local. It only puts the block on
/// its owner's pending list. NULL is ignored.
///
/// Time:   constant for each of the heap's regions, with no lock. It tries again if another core or
///         an interrupt comes between. A core without atomics takes the port's lock instead.
/// Faults: as allot_local_free.
void allot_local_post(allot_local_group *group, void *block);

/// The bytes of `block` that the caller may use: at least what was asked for. 0 for NULL.
///
/// Time:   constant for each of the heap's regions.
/// Faults: as allot_local_free.
size_t allot_local_usable_size(allot_local *local, const void *block);

/// Drains the pending list, empties the caches, and returns every empty chunk to the heap.
///
/// Time: linear in the backlog and the size classes.
void allot_local_trim(allot_local *local);

/// Any thread may ask. The figures are exact while no call is changing them.
///
/// Time: one step for each size class.
allot_local_usage allot_local_usage_of(const allot_local *local);

/// Covers the whole group and its heap together. The low-water mark and failures are the heap's.
///
/// Time: as allot_local_walk.
allot_stats allot_local_stats(allot_local *local);

/// Resets the heap's low-water mark, and sets the peak of `local` to what it holds now.
///
/// Time: constant.
void allot_local_reset_low_water(allot_local *local);

/// As allot_heap_walk, with each chunk of the group shown as its slots. Any thread may call it. A
/// block is free from the moment that it is freed, by whichever thread.
///
/// Time: linear in the slots, and in the heap's blocks times the locals; locked for one at a time.
bool allot_local_walk(allot_local *local, allot_visitor *visit, void *context);

/// Verifies the heap, and the header and marks of every chunk of the group. Returns false on
/// damage, and does not call allot_on_fault. Any thread may call it; allot/check.h does the same in
/// steps.
///
/// Time: linear in the heap's size; locked for 32 slots at a time.
bool allot_local_check(allot_local *local);

/// For the thread that has joined as `local`.
allot_allocator allot_local_as_allocator(allot_local *local);

ALLOT_END_DECLARATIONS

#endif
