/// A pool keeps all that it knows ahead of its blocks:
///
///     | state | groups | blocks |
///
/// A group is a word with a set bit for each free block of 32, and a link. The groups that have a
/// free block form a list, so finding one takes no search. Only when the list is empty is a block
/// used for the first time, which is called opening it. No bit is set anywhere at that moment, so
/// its group's word can simply be zeroed, and init need not write the groups.
#ifndef ALLOT_POOL_LAYOUT_H
#define ALLOT_POOL_LAYOUT_H

#include "base/bits.h"
#include "base/lock.h"
#include "base/record.h"

#include <allot/pool.h>

#define POOL_MAGIC STAMP_MAGIC('P', 'O', 'O', 'L')
#define POOL_FORMAT_VERSION 1U

/// A group's number, from 1. 0 is none.
typedef uint32_t pool_link;

typedef struct pool_group {
    allot_word free_bits;
    allot_word next; ///< A pool_link. Means nothing while free_bits is 0.
} pool_group;

/// Words that are needed together lie together, so that one instruction can load them.
struct allot_pool {
    allocator_stamp stamp;
    uint32_t inverse; ///< Of the stride's odd part, modulo 2 to the 32.
    uint32_t bias;    ///< Minus first_block times inverse.
    uint32_t capacity;
    uint32_t shift;  ///< The stride is its odd part times 2 to this power.
    uint32_t opened; ///< Blocks from this index on have never been allocated.
    allot_lock lock;
    uint32_t stride;
    wide_value first_block;
    uint32_t free_blocks;
    uint32_t lowest_free;
    pool_link head;
    uint32_t changes; ///< Counts allocations and frees, where there is a lock, for the check.
    uint32_t alignment;
    uint32_t total_bytes;
    failure_record failures;
};

_Static_assert(sizeof(allot_pool) == ALLOT_POOL_STATE_BYTES, "pool.h states the size");

enum {
    POOL_GROUP_BLOCKS = 32
};

ALLOT_INLINE pool_link pool_link_for(uint32_t index)
{
    return index / POOL_GROUP_BLOCKS + 1U;
}

/// The index of the group's first block.
ALLOT_INLINE uint32_t pool_index_at(pool_link link)
{
    return (link - 1U) * POOL_GROUP_BLOCKS;
}

ALLOT_INLINE pool_group *pool_group_at(const allot_pool *pool, pool_link link)
{
    return (pool_group *)pointer_to((uintptr_t)pool + (size_t)link * sizeof(pool_group)) +
           (sizeof *pool / sizeof(pool_group) - 1U);
}

ALLOT_INLINE pool_group *pool_group_of(const allot_pool *pool, uint32_t index)
{
    return pool_group_at(pool, index / POOL_GROUP_BLOCKS) + 1;
}

ALLOT_INLINE uint32_t pool_bit_for(uint32_t index)
{
    return 1U << index % POOL_GROUP_BLOCKS;
}

/// From one block to the next, with any guards.
ALLOT_INLINE uint32_t pool_stride_for(size_t block_bytes, size_t alignment)
{
    const size_t bytes = block_bytes + ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARD_BACK_BYTES;
    return (uint32_t)(bytes + padding_to(bytes, ALLOT_POOL_STEP_BYTES(alignment)));
}

/// With guards, the size that init was given.
ALLOT_INLINE allot_word *pool_block_bytes(const allot_pool *pool)
{
    return pointer_to((uintptr_t)pool - ALLOT_POOL_GUARD_BYTES);
}

/// Where the blocks, with any guards, start if there are `count`, as an offset from the handle.
ALLOT_INLINE uint32_t pool_blocks_offset(uintptr_t handle, uint32_t count, uint32_t alignment)
{
    const uint32_t after_groups =
        ALLOT_POOL_STATE_BYTES + pool_link_for(count - 1U) * (uint32_t)sizeof(pool_group);
    return after_groups + (uint32_t)padding_to(handle + after_groups + ALLOT_GUARD_FRONT_BYTES,
                                               ALLOT_POOL_STEP_BYTES(alignment));
}

ALLOT_INLINE void *pool_block_at(const allot_pool *pool, uint32_t index)
{
    return pointer_to(narrow(pool->first_block) + (uintptr_t)index * pool->stride);
}

/// The index of the block that starts at `pointer`; for any other pointer, the capacity or more.
///
/// Multiplying an offset by the inverse and rotating divides each multiple of the stride exactly.
/// Both steps can be undone, so no other offset gives one of those small quotients.
ALLOT_INLINE uint32_t pool_index_of(const allot_pool *pool, const void *pointer)
{
    if (ALLOT_UNLIKELY(widen((uintptr_t)pointer - narrow(pool->first_block)).high != 0)) {
        return UINT32_MAX;
    }
    const uint32_t product = (uint32_t)(uintptr_t)pointer * pool->inverse + pool->bias;
    return product >> pool->shift | product << ((0U - pool->shift) & 31U);
}

ALLOT_INLINE bool pool_is_live(const allot_pool *pool, uint32_t index)
{
    return index < pool->opened &&
           (pool_group_of(pool, index)->free_bits & pool_bit_for(index)) == 0;
}

ALLOT_INLINE void pool_note_change(allot_pool *pool)
{
    if (ALLOT_PORT_LOCKS) {
        pool->changes++;
    }
}

/// Which mistake a pointer is, once it is known to be no live block.
ALLOT_INLINE allot_fault pool_diagnose(const allot_pool *pool, const void *block)
{
    allot_fault fault = ALLOT_FAULT_FOREIGN_POINTER;
    if (pool_index_of(pool, block) < pool->capacity) {
        fault = ALLOT_FAULT_DOUBLE_FREE;
    } else if (allot_pool_owns(pool, block)) {
        fault = ALLOT_FAULT_MISALIGNED_POINTER;
    }
    return fault;
}

// Each of these is called with the lock held, releases it and reports.

void *allot_pool_refuse_request(allot_pool *pool, size_t bytes, size_t alignment,
                                allot_lock_key key);

/// `block` is not live. NULL is not reported.
void allot_pool_refuse_block(allot_pool *pool, const void *block, allot_lock_key key);

#endif
