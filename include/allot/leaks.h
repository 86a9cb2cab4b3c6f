/// With guards: two searches for leaks. Neither allocates or recurses, and each holds a lock for a
/// bounded step at a time. Run one search at a time on an allocator.
#ifndef ALLOT_LEAKS_H
#define ALLOT_LEAKS_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/origin.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

#if ALLOT_GUARDS

/// A checkpoint serves until this many later ones have been taken.
#define ALLOT_CHECKPOINT_LIFE 127U

/// A moment in an allocator's life. All zero is its start, which always serves.
typedef struct allot_checkpoint {
    uint32_t number;
} allot_checkpoint;

/// The leaked blocks that one call site allocated.
typedef struct allot_leak_group {
    allot_site site;
    size_t blocks;
    size_t bytes;
    const void *example; ///< One of the blocks, to look into.
} allot_leak_group;

typedef struct allot_leaks {
    size_t blocks; ///< All that were found, whether or not their site has a group.
    size_t bytes;
    size_t group_count;
    /// False if the search met damage, the checkpoint no longer serves, or there are no guards.
    bool is_complete;
} allot_leaks;

/// Memory in which the program keeps pointers: its data, a stack, saved registers.
typedef struct allot_root {
    const void *start;
    size_t bytes;
} allot_root;

/// Time: constant, but for every 64th, which walks the blocks.
allot_checkpoint allot_take_checkpoint(allot_allocator allocator);

/// Finds the blocks that were allocated or resized since `checkpoint` and are still live. Fills in
/// `groups` for the first `capacity` sites that it meets, and sorts them, most bytes first.
///
/// Time: a walk, and a look through the groups for each block found.
allot_leaks allot_leaks_since(allot_allocator allocator, allot_checkpoint checkpoint,
                              allot_leak_group *groups, size_t capacity);

/// As allot_leaks_since, for the blocks that no chain of pointers leads to from `roots`. Any
/// aligned word counts as a pointer, to anywhere in a block or just past it. A root may contain the
/// allocator's own memory, which is passed over. A pointer that moves during the search can be
/// missed, so hold other tasks off.
///
/// Time: linear in the roots and the live bytes, plus a scan back to its block's start for each
///       interior pointer, plus a walk whenever more than 32 blocks wait to be read.
allot_leaks allot_leaks_unreachable(allot_allocator allocator, const allot_root *roots,
                                    size_t root_count, allot_leak_group *groups, size_t capacity);

#endif

ALLOT_END_DECLARATIONS

#endif
