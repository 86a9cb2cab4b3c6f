/// What the two searches for leaks share: a walk over live blocks, and a tally by call site.
#ifndef ALLOT_GUARD_SEARCH_H
#define ALLOT_GUARD_SEARCH_H

#include "guard/ward.h"

#include <allot/leaks.h>

#if ALLOT_GUARDS

typedef struct live_shell {
    guard_ward ward;
    guard_shell shell;
    guard_glance seen;
} live_shell;

typedef void live_visitor(const live_shell *live, void *context);

/// Shows `visit` every live block of every ward. False if there is no ward, or on damage.
bool allot_guard_each_live(allot_allocator allocator, live_visitor *visit, void *context);

/// Replaces the bits of `mask` in the tag of a block, unless it has been freed since it was seen.
void allot_guard_amend_tag(const live_shell *live, uint32_t mask, uint32_t bits);

typedef struct leak_tally {
    allot_leaks found;
    allot_leak_group *groups;
    size_t capacity;
} leak_tally;

/// Counts a block as leaked, unless it is Allot's own.
void allot_guard_tally(leak_tally *tally, const live_shell *live);

/// Sorts the groups, and returns the result.
allot_leaks allot_guard_finish_tally(leak_tally *tally, bool is_complete);

#endif

#endif
