// Work on the local of a thread that sleeps, or has left. access.h has the protocol.
#include "local/access.h"

enum {
    /// How many locals are tried for a chunk to adopt, before the parent is asked.
    LOCAL_ADOPTION_TRIES = 4
};

/// One bounded step, with access: drains the pending list or, given `bin`, drops its spare chunk.
ALLOT_STEP void local_work_for(allot_local *owner, local_bin *bin, local_chores *chores)
{
    if (bin != NULL) {
        (void)allot_local_drop_spare(owner, bin, chores);
    } else {
        allot_local_drain(owner, LOCAL_KEEP_NOTHING, chores);
    }
}

/// The step for a claimed local that has a thread. False if that thread is inside.
ALLOT_STEP bool local_work_beside(allot_local *owner, local_bin *bin, local_chores *chores)
{
    const allot_lock_key key = allot_lock_enter(&owner->lock);
    bool is_alone = false;
    if (ALLOT_HAS_ATOMICS) {
        shared_announce(&owner->lock, &owner->is_visited, true);
        is_alone = !shared_load(&owner->lock, &owner->is_inside);
        if (is_alone) {
            local_fetch_pending(owner);
        }
    } else {
        // Every store to these words takes the lock.
        is_alone = !shared_peek(&owner->is_inside);
        if (is_alone && owner->draining == NULL) {
            owner->draining = pointer_to(shared_peek(&owner->pending));
            shared_poke(&owner->pending, 0);
        }
    }
    if (is_alone) {
        local_work_for(owner, bin, chores);
    }
    if (ALLOT_HAS_ATOMICS) {
        shared_store(&owner->lock, &owner->is_visited, false);
    }
    allot_lock_leave(&owner->lock, key);
    return is_alone;
}

/// Does the step, unless another thread has access.
ALLOT_APART bool local_visit(allot_local *owner, local_bin *bin)
{
    if (!local_claim(owner)) {
        return false;
    }
    local_chores chores = {0};
    bool has_worked = true;
    if (local_tenancy_of(owner) == LOCAL_DEPARTED) {
        local_fetch_pending(owner);
        local_work_for(owner, bin, &chores);
    } else {
        has_worked = local_work_beside(owner, bin, &chores);
    }
    local_unclaim(owner);
    allot_local_finish(owner, &chores);
    return has_worked;
}

ALLOT_FUNCTION bool allot_local_help(allot_local *owner)
{
    if (!local_visit(owner, NULL)) {
        return false;
    }
    if (shared_peek(&owner->tenancy) == LOCAL_ATTENDED) {
        (void)shared_replace(&owner->lock, &owner->tenancy, LOCAL_ATTENDED, LOCAL_NEGLECTED);
    }
    // A thread that posted during the visit could not help.
    if (shared_load(&owner->lock, &owner->pending) != 0) {
        (void)local_visit(owner, NULL);
    }
    return true;
}

ALLOT_FUNCTION void allot_local_collect(allot_local *owner)
{
    for (uintptr_t steps = local_steps_behind(owner);
         steps > 0 && shared_peek(&owner->backlog) != 0 && local_visit(owner, NULL); steps--) {
    }
    for (uint32_t i = 0; i < owner->group->class_count && shared_peek(&owner->spare_bytes) != 0;) {
        const size_t held_bytes = shared_peek(&owner->held_bytes);
        if (!local_visit(owner, local_bin_numbered(owner, i))) {
            return;
        }
        i += shared_peek(&owner->held_bytes) < held_bytes ? 0U : 1U;
    }
}

ALLOT_FUNCTION void allot_local_group_collect(allot_local_group *group)
{
    for (allot_local *owner = local_first_of(group); owner != NULL; owner = owner->next) {
        allot_local_collect(owner);
    }
}

/// Makes a chunk of `donor`'s bin at `bin_offset` `local`'s, if `donor` has been left.
ALLOT_INLINE local_chunk *local_adopt_from(allot_local *local, allot_local *donor,
                                           size_t bin_offset)
{
    if (shared_peek(&donor->tenancy) != LOCAL_DEPARTED || shared_peek(&donor->held_bytes) == 0 ||
        !local_claim(donor)) {
        return NULL;
    }
    local_chores chores = {0};
    local_chunk *chunk = NULL;
    if (local_tenancy_of(donor) == LOCAL_DEPARTED) {
        local_fetch_pending(donor);
        allot_local_drain(donor, LOCAL_KEEP_NOTHING, &chores);
        chunk = local_bin_at(donor, bin_offset)->ring;
    }
    if (chunk != NULL && local_is_sealed(chunk) && allot_local_may_hold(local, chunk->bytes)) {
        allot_local_detach(donor, chunk);
        local_discharge(donor, chunk->bytes);
        allot_local_charge(local, chunk->bytes);
        // Requests that reach the donor all the same are sent on when it is drained.
        shared_store(&local->lock, &chunk->owner, (uintptr_t)local);
        allot_local_parent_note_owner(chunk, local);
    } else {
        chunk = NULL;
    }
    local_unclaim(donor);
    allot_local_finish(donor, &chores);
    return chunk;
}

ALLOT_FUNCTION local_chunk *allot_local_adopt(allot_local *local, const local_bin *bin)
{
    allot_local_group *const group = local->group;
    for (uint32_t i = 0; i < LOCAL_ADOPTION_TRIES && shared_peek(&group->departed_count) != 0;
         i++) {
        allot_local *const donor = local->rover != NULL ? local->rover : local_first_of(group);
        local_chunk *const chunk =
            local_adopt_from(local, donor, (uintptr_t)bin - (uintptr_t)local);
        if (chunk != NULL) {
            local->rover = donor;
            return chunk;
        }
        local->rover = donor->next;
    }
    return NULL;
}
