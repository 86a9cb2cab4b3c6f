/// What a check does with its cursor. allocator/check.h describes a pass and its units.
#ifndef ALLOT_BASE_CHECK_H
#define ALLOT_BASE_CHECK_H

#include "base/lock.h"

#include <allot/check.h>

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
