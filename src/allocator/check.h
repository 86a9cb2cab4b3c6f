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

#include "base/lock.h"

#include <allot/arena.h>
#include <allot/banks.h>
#include <allot/bitmap.h>
#include <allot/check.h>
#include <allot/heap.h>
#include <allot/list_heap.h>
#include <allot/pool.h>
#include <allot/slab.h>

allot_check_status allot_heap_check_unit(allot_heap *heap, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);
allot_check_status allot_banks_check_unit(allot_banks *banks, allot_check_cursor *cursor,
                                          allot_visitor *visit, void *context);
allot_check_status allot_pool_check_unit(allot_pool *pool, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);
allot_check_status allot_list_heap_check_unit(allot_list_heap *heap, allot_check_cursor *cursor,
                                              allot_visitor *visit, void *context);

/// The visitor is shown what allot_slab_walk shows, up to a page of slots in one unit.
allot_check_status allot_slab_check_unit(allot_slab *slab, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);

/// The visitor is shown what allot_arena_walk shows.
allot_check_status allot_arena_check_unit(allot_arena *arena, allot_check_cursor *cursor,
                                          allot_visitor *visit, void *context);

allot_check_status allot_bitmap_check_unit(allot_instance *self, allot_check_cursor *cursor);

/// The body of allot_KIND_check, given the call that does a unit on `cursor`.
#define RETURN_WHOLE_PASS(unit)                                                                    \
    allot_check_cursor cursor = {0};                                                               \
    allot_check_status status;                                                                     \
    do {                                                                                           \
        status = (unit);                                                                           \
    } while (status == ALLOT_CHECK_MORE);                                                          \
    return status == ALLOT_CHECK_SOUND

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

/// Whether an allocator that counts its changes only where there is a lock is as the pass found it.
ALLOT_INLINE bool check_is_undisturbed(const allot_check_cursor *cursor, uint32_t changes_then,
                                       uint32_t changes_now)
{
    return ALLOT_PORT_LOCKS ? changes_then == changes_now : !cursor->was_paused;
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
