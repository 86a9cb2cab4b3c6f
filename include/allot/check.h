/// Checking an allocator a little at a time, as from an idle task, while it is in use.
///
///     static allot_check_cursor cursor;
///     if (allot_check_step(allocator, &cursor, 16) == ALLOT_CHECK_DAMAGED) { ... }
///
/// docs/checking.md says exactly what a pass promises.
#ifndef ALLOT_CHECK_H
#define ALLOT_CHECK_H

#include <allot/allocator.h>
#include <allot/config.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

/// How far a pass has come. It starts as all zero, and serves one caller at a time. The allocator
/// does not know of it, so it may be dropped or zeroed at any time. Zero it if the allocator is
/// initialised again.
struct allot_check_cursor {
    /// After ALLOT_CHECK_DAMAGED: the damaged block, as the allocator returned it or would. For
    /// bookkeeping that lies apart from the blocks, its address or else the allocator's handle.
    const void *damage;
    /// After ALLOT_CHECK_DAMAGED: the used block that ends where the damage is, and so may have
    /// overrun. NULL if there is none, or it is not known.
    const void *culprit;

    // The rest is the allocator's.
    const allot_instance *instance;
    bool was_paused; ///< The pass began in an earlier call.
    uint8_t part;    ///< Which of several allocators in one `place` is about.
    uint32_t place[21];
};

/// Goes on with the cursor's pass for at most `budget` units of work, and at least one. A unit is
/// about one block. After SOUND or DAMAGED, or with another allocator, a call starts a new pass.
///
/// The allocator may be used between calls, and by other threads during them. Damage that stays in
/// place throughout a pass is found by that pass, at any ALLOT_CHECKS. allot_on_fault is not
/// called.
///
/// Time:   linear in `budget`, whatever the allocator's size; the lock is held within one unit. A
///         unit of a list heap that has changed also costs as much as a free.
/// Misses: what only totals show, such as a wrong count of free bytes, unless the allocator is
///         known not to have changed during the pass.
allot_check_status allot_check_step(allot_allocator allocator, allot_check_cursor *cursor,
                                    size_t budget);

ALLOT_END_DECLARATIONS

#endif
