/// How a guarded call fails. None of these is called with a lock held.
#ifndef ALLOT_GUARD_REPORT_H
#define ALLOT_GUARD_REPORT_H

#include "guard/examine.h"
#include "guard/ward.h"

/// `pointer` is no live block with sound guards. Works out why, and whose fault that is.
void allot_guard_refuse_block(guard_ward ward, const void *pointer, allot_site site);

/// The engine met damage to its own bookkeeping, at or beside its block at `start`.
void allot_guard_refuse_damage(guard_ward ward, uintptr_t start, allot_site site);

void allot_guard_refuse_owner(guard_ward ward, allot_site site);

/// A block that has just left the quarantine from `cell` has been written to.
void allot_guard_report_held(guard_ward ward, guard_cell cell, allot_site site);

/// What there is to say of a shell; the fault is NONE if it is sound.
allot_report allot_guard_describe(guard_ward ward, guard_shell shell);

/// What there is to say of damage to the engine's bookkeeping, at or beside `block`.
allot_report allot_guard_explain_damage(guard_ward ward, uintptr_t block);

/// Tells both hooks. allot_on_fault is given a damaged block, or else `pointer`.
void allot_guard_raise(guard_ward ward, allot_report *report, const void *pointer, allot_site site);

/// Keeps `report` for a dump, and tells allot_on_report.
void allot_guard_publish(guard_ward ward, const allot_report *report);

/// Whether the shell at `start` is in the quarantine, and if so sets `*freed_at`, or else is freed
/// in an engine that leaves it there.
bool allot_guard_holds(guard_ward ward, uintptr_t start, guard_site *freed_at);

/// Less any note.
ALLOT_INLINE guard_shell shell_in_cell(guard_ward ward, guard_cell cell)
{
    return new_shell((uintptr_t)ward.self + (uintptr_t)(intptr_t)(int32_t)cell.start,
                     cell.room + GUARD_FRONT_BYTES + GUARD_TAG_BYTES, false);
}

#endif
