/// Access to a local's chunks: their rings, books and vacancies.
///
/// Its thread goes inside with a store and a fence. Another thread visits, to work for one that
/// sleeps or has left. Each raises its flag and then looks at the other's, so one of them must see
/// the other. A visitor that does gives up. A thread that does waits on the lock, which the visitor
/// holds for its one bounded step. tests/local/pending.pml is a model of this.
#ifndef ALLOT_LOCAL_ACCESS_H
#define ALLOT_LOCAL_ACCESS_H

#include "local/engine.h"

ALLOT_STEP void local_go_inside(allot_local *local)
{
    shared_announce(&local->lock, &local->is_inside, true);
    if (ALLOT_HAS_ATOMICS && ALLOT_UNLIKELY(shared_load(&local->lock, &local->is_visited))) {
        allot_lock_leave(&local->lock, allot_lock_enter(&local->lock));
    }
}

ALLOT_INLINE void local_go_outside(allot_local *local)
{
    shared_store(&local->lock, &local->is_inside, false);
}

ALLOT_INLINE local_tenancy local_tenancy_of(allot_local *local)
{
    return (local_tenancy)shared_load(&local->lock, &local->tenancy);
}

/// Keeps out visitors and joiners, unless one is there already.
ALLOT_INLINE bool local_claim(allot_local *local)
{
    return !shared_peek(&local->is_claimed) &&
           shared_replace(&local->lock, &local->is_claimed, false, true);
}

ALLOT_INLINE void local_unclaim(allot_local *local)
{
    shared_announce(&local->lock, &local->is_claimed, false);
}

/// Takes the pending list to be drained, if the last has been. Needs access, and no lock held.
ALLOT_STEP void local_fetch_pending(allot_local *local)
{
    if (local->draining == NULL && shared_peek(&local->pending) != 0) {
        local->draining = pointer_to(shared_take(&local->lock, &local->pending));
    }
}

/// What a local's own thread does whenever it is inside: one step of its pending list.
ALLOT_STEP void local_attend(allot_local *local, local_chores *chores)
{
    if (ALLOT_UNLIKELY(shared_peek(&local->tenancy) == LOCAL_NEGLECTED)) {
        shared_poke(&local->tenancy, LOCAL_ATTENDED);
    }
    local_fetch_pending(local);
    if (local->draining != NULL) {
        allot_local_drain(local, LOCAL_KEEP_SPARES, chores);
    }
}

/// Enough steps to drain what is pending now. More may keep coming.
ALLOT_INLINE uintptr_t local_steps_behind(const allot_local *local)
{
    const uintptr_t backlog = shared_peek(&local->backlog);
    return backlog != 0 ? backlog / local->group->shape.drain_budget + 2U : 0U;
}

#endif
