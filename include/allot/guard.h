/// Guards: with ALLOT_CHECKS=2 each block lies between guard bytes and carries its size, call site
/// and owner; new and freed memory is filled; and freed blocks wait in a quarantine. The
/// allocators' own calls stay as they are. docs/guards.md says how to use this.
///
/// What is declared under ALLOT_GUARDS does not exist in other builds, so that a search for bugs
/// cannot succeed by doing nothing.
#ifndef ALLOT_GUARD_H
#define ALLOT_GUARD_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/hooks.h>
#include <allot/origin.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

/// What a debugger shows in a new block, in a freed one, and around both.
#define ALLOT_FILL_NEW 0xCDU
#define ALLOT_FILL_FREED 0xDDU
#define ALLOT_FILL_GUARD 0xFDU

/// What a block carries. Whatever damage has erased is 0.
typedef struct allot_label {
    const void *block;
    size_t bytes; ///< As requested.
    allot_owner owner;
    allot_site allocated_at;
    allot_site freed_at;
} allot_label;

typedef struct allot_report {
    allot_fault fault;
    const void *allocator;
    /// The block at fault, which need not be the one that the call was given. All zero for a
    /// pointer that leads to no block.
    allot_label label;
    /// From the block's start to the first damaged byte, or to a pointer into the block.
    ptrdiff_t offset;
    allot_site found_at; ///< The call that met the fault.
} allot_report;

/// With guards, told of each fault just before allot_on_fault is, and of what a check finds. It
/// runs outside any lock. Define it to replace the default, which does nothing: the allocator also
/// keeps its last report for `allot inspect`.
void allot_on_report(const allot_report *report);

/// The fault's name in words, such as "double free".
#define ALLOT_FAULT_NAME(fault)                                                                    \
    ((fault) == ALLOT_FAULT_NONE                 ? "no fault"                                      \
     : (fault) == ALLOT_FAULT_DOUBLE_FREE        ? "double free"                                   \
     : (fault) == ALLOT_FAULT_FOREIGN_POINTER    ? "foreign pointer"                               \
     : (fault) == ALLOT_FAULT_MISALIGNED_POINTER ? "misaligned pointer"                            \
     : (fault) == ALLOT_FAULT_BAD_HEADER         ? "bad header"                                    \
     : (fault) == ALLOT_FAULT_DAMAGE             ? "damage"                                        \
     : (fault) == ALLOT_FAULT_NO_HEAP            ? "no heap"                                       \
     : (fault) == ALLOT_FAULT_STALE_MARK         ? "stale mark"                                    \
     : (fault) == ALLOT_FAULT_FROZEN             ? "frozen"                                        \
     : (fault) == ALLOT_FAULT_OVERRUN            ? "overrun"                                       \
     : (fault) == ALLOT_FAULT_UNDERRUN           ? "underrun"                                      \
     : (fault) == ALLOT_FAULT_WRITE_AFTER_FREE   ? "write after free"                              \
     : (fault) == ALLOT_FAULT_UNKNOWN_OWNER      ? "unknown owner"                                 \
     : (fault) == ALLOT_FAULT_OVER_RELEASE       ? "over-release"                                  \
     : (fault) == ALLOT_FAULT_COUNT_OVERFLOW     ? "count overflow"                                \
     : (fault) == ALLOT_FAULT_BAD_TYPE           ? "bad type"                                      \
     : (fault) == ALLOT_FAULT_MISSING_ROOT       ? "missing root"                                  \
     : (fault) == ALLOT_FAULT_MISSING_BARRIER    ? "missing barrier"                               \
                                                 : "unknown fault")

/// Tells a sanitizer that `memory` is no longer an allocator's, so that it may be used for
/// something else. An init call on it needs no such notice. Does nothing in other builds.
void allot_disown_memory(void *memory, size_t bytes);

#if ALLOT_GUARDS

/// Whether `block` is live in `allocator`, with sound guards. If so, sets `*label`. Reports
/// nothing.
///
/// Time: constant.
bool allot_read_label(allot_allocator allocator, const void *block, allot_label *label);

/// Verifies and releases every block that waits in the quarantine. A request that finds no room
/// does this by itself.
///
/// Faults: WRITE_AFTER_FREE.
void allot_empty_quarantine(allot_allocator allocator);

typedef enum allot_failing {
    ALLOT_FAIL_ONCE,
    ALLOT_FAIL_FROM_THEN_ON,
} allot_failing;

/// Makes the `nth` request from now fail, counting from 1, just as if memory had run out. 0 ends
/// that. A realloc counts unless it shrinks. False if the allocator has no guards.
bool allot_fail_request(allot_allocator allocator, uint32_t nth, allot_failing how);

/// The requests that have been made to fail since the last allot_fail_request.
uint32_t allot_injected_failures(allot_allocator allocator);

#endif

ALLOT_END_DECLARATIONS

#endif
