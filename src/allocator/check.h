/// What the allocators' checks share.
///
/// Each allocator has a function allot_KIND_check_unit, which does one unit of a pass: bounded work
/// that takes and releases the lock. The cursor is all zero at a pass's first unit, and is not used
/// again after its last.
///
/// Where it takes a visitor, that may be NULL. Otherwise it is shown each block that stays live
/// throughout the pass exactly once, and others at most once. It runs outside the lock, so another
/// thread may have freed the block by then. It must not allocate or free, and returns false to call
/// the block damaged.
#ifndef ALLOT_ALLOCATOR_CHECK_H
#define ALLOT_ALLOCATOR_CHECK_H

#include "base/compiler.h"

#include <allot/banks.h>
#include <allot/check.h>
#include <allot/heap.h>

allot_check_status allot_heap_check_unit(allot_heap *heap, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);
allot_check_status allot_banks_check_unit(allot_banks *banks, allot_check_cursor *cursor,
                                          allot_visitor *visit, void *context);

/// Defines `type`_in(cursor), which gives the cursor's `place` as that struct of 32-bit words.
#define CHECK_PLACE(type)                                                                          \
    ALLOT_INLINE struct type *type##_in(allot_check_cursor *cursor)                                \
    {                                                                                              \
        _Static_assert(sizeof(struct type) <= sizeof cursor->place, "the cursor has room");        \
        return (struct type *)cursor->place;                                                       \
    }

ALLOT_INLINE allot_check_status check_found(allot_check_cursor *cursor, const void *damage,
                                            const void *culprit)
{
    cursor->damage = damage;
    cursor->culprit = culprit;
    return ALLOT_CHECK_DAMAGED;
}

/// Has the visitor, if there is one, judge a block. Returns MORE or DAMAGED.
ALLOT_INLINE allot_check_status check_show(allot_check_cursor *cursor, const allot_block *block,
                                           allot_visitor *visit, void *context)
{
    return visit == NULL || visit(block, context) ? ALLOT_CHECK_MORE
                                                  : check_found(cursor, block->address, NULL);
}

/// For an allocator that is made of others: takes the status of one part's unit, and goes on to the
/// next part if that one is sound. Returns MORE or DAMAGED.
ALLOT_STEP allot_check_status check_in_parts(allot_check_cursor *cursor, allot_check_status status)
{
    if (status != ALLOT_CHECK_SOUND) {
        return status;
    }
    cursor->part++;
    ALLOT_MEMSET(cursor->place, 0, sizeof cursor->place);
    return ALLOT_CHECK_MORE;
}

#endif
