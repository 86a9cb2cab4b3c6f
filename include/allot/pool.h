/// The pool: blocks of one size, with no header, in constant time.
///
/// Guards aside, the pool never reads or writes a block, so nothing written to one can mislead it.
/// "Constant" time means that the call has no loop and takes the lock once. docs/pool.md has the
/// limits.
#ifndef ALLOT_POOL_H
#define ALLOT_POOL_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/hooks.h>
#include <allot/inspect.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

#define ALLOT_POOL_MAX_BYTES ((size_t)1 << 30)
#define ALLOT_POOL_STATE_BYTES 96U

/// The size of a buffer that holds `count` blocks, if it is aligned to `alignment` and to 4.
#define ALLOT_POOL_BYTES(block_bytes, alignment, count)                                            \
    (ALLOT_ROUND_UP(ALLOT_POOL_GUARD_BYTES + ALLOT_POOL_STATE_BYTES +                              \
                        ALLOT_ROUND_UP(count, 32U) / 4U + ALLOT_GUARD_FRONT_BYTES,                 \
                    ALLOT_POOL_STEP_BYTES(alignment)) -                                            \
     ALLOT_GUARD_FRONT_BYTES +                                                                     \
     ALLOT_ROUND_UP((uint64_t)(block_bytes) + ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARD_BACK_BYTES,    \
                    ALLOT_POOL_STEP_BYTES(alignment)) *                                            \
         (count))

/// For ALLOT_POOL_BYTES: guards add to the state, and keep blocks at multiples of 8.
#define ALLOT_POOL_GUARD_BYTES (ALLOT_GUARD_STATE_BYTES + ALLOT_GUARDS * 4U)
#define ALLOT_POOL_STEP_BYTES(alignment) ((((alignment)-1U) | (7U & (0U - ALLOT_GUARDS))) + 1U)

/// Defines such a buffer, and `static allot_pool *name_init(void)`, which cannot fail.
#define ALLOT_POOL_DEFINE(name, block_bytes, alignment, count)                                     \
    static allot_pool *name##_init(void)                                                           \
    {                                                                                              \
        ALLOT_ALIGNAS(4)                                                                           \
        ALLOT_ALIGNAS(alignment)                                                                   \
        static unsigned char name##_memory[ALLOT_POOL_BYTES(block_bytes, alignment, count)];       \
        return allot_pool_init(name##_memory, sizeof name##_memory, block_bytes, alignment);       \
    }                                                                                              \
    ALLOT_STATIC_ASSERT((alignment) > 0 && ((alignment) & ((alignment)-1U)) == 0,                  \
                        "a pool's alignment is a power of two");                                   \
    ALLOT_STATIC_ASSERT(                                                                           \
        (uint64_t)(block_bytes)-1U < ALLOT_POOL_MAX_BYTES &&                                       \
            (uint64_t)(count)-1U < ALLOT_POOL_MAX_BYTES &&                                         \
            ALLOT_POOL_BYTES(block_bytes, alignment, count) <= ALLOT_POOL_MAX_BYTES,               \
        "a pool holds at least 1 block of 1 byte, in at most ALLOT_POOL_MAX_BYTES")

typedef struct allot_pool allot_pool;

#define allot_pool_init ALLOT_LINK_NAME(allot_pool_init)

/// Makes a pool of as many blocks as fit in `memory`, which may be unaligned and dirty. Each starts
/// at a multiple of `alignment`: that of the type, or ALLOT_ALIGNMENT to suit any. The pool's state
/// lives at the start of `memory`, and there is nothing to destroy. Returns NULL if `memory` is
/// NULL, holds no block or exceeds ALLOT_POOL_MAX_BYTES, if `block_bytes` is 0, or if `alignment`
/// is no power of two.
///
/// Time: a fixed number of steps, whatever the size; writes ALLOT_POOL_STATE_BYTES.
allot_pool *allot_pool_init(void *memory, size_t bytes, size_t block_bytes, size_t alignment);

/// Returns a block, or NULL if all are live.
///
/// Time: constant.
void *allot_pool_alloc(allot_pool *pool);

/// Returns `block` to the pool. NULL is ignored.
///
/// Time:   constant.
/// Faults: FOREIGN_POINTER outside the blocks; MISALIGNED_POINTER inside one; DOUBLE_FREE if it is
///         free already, or was never allocated. The pool is left unchanged.
/// Misses: a stale pointer to a block that has since been handed out again.
void allot_pool_free(allot_pool *pool, void *block);

/// The bytes of `block` that the caller may use: the block size, rounded up to the alignment.
/// With guards, exactly what was asked for. 0 for NULL.
///
/// Time:   constant.
/// Faults: as allot_pool_free.
size_t allot_pool_usable_size(allot_pool *pool, const void *block);

/// Whether `pointer` lies within one of the blocks, live or free.
///
/// Time: constant; takes no lock.
bool allot_pool_owns(const allot_pool *pool, const void *pointer);

/// The number of blocks, live and free.
///
/// Time: constant; takes no lock.
size_t allot_pool_capacity(const allot_pool *pool);

/// Time: constant.
allot_stats allot_pool_stats(allot_pool *pool);

/// Sets the low-water mark to what is free now.
///
/// Time: constant.
void allot_pool_reset_low_water(allot_pool *pool);

/// Shows `visit` every block, used and free, in order of address. The pool may be used meanwhile,
/// by the visitor too. Returns false if the state is damaged.
///
/// Time: linear in the blocks; the lock is held for one at a time.
bool allot_pool_walk(allot_pool *pool, allot_visitor *visit, void *context);

/// Verifies the state and the record of free blocks, at any ALLOT_CHECKS. Totals are compared only
/// if no other thread used the pool meanwhile. Returns false on damage, and does not call
/// allot_on_fault.
///
/// Time: linear in the blocks; the lock is held for one word of 32 at a time.
bool allot_pool_check(allot_pool *pool);

/// A request for more bytes or alignment than the blocks have fails as a lack of memory.
/// allot_alloc asks for ALLOT_ALIGNMENT.
allot_allocator allot_pool_as_allocator(allot_pool *pool);

ALLOT_END_DECLARATIONS

#endif
