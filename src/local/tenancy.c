// Threads that come and go.
#include "local/access.h"
#include "local/quick.h"

/// Takes over `local`, if it has been left. What it holds would count against a quota.
ALLOT_INLINE bool local_move_in(allot_local *local, size_t quota_bytes)
{
    if (shared_peek(&local->tenancy) != LOCAL_DEPARTED || !local_claim(local)) {
        return false;
    }
    const size_t held_bytes = shared_peek(&local->held_bytes);
    const bool suits = local_tenancy_of(local) == LOCAL_DEPARTED &&
                       (quota_bytes == ALLOT_NO_QUOTA || held_bytes == 0);
    if (suits) {
        local->quota_bytes = quota_bytes;
        shared_poke(&local->peak_held_bytes, held_bytes);
        shared_store(&local->lock, &local->tenancy, LOCAL_ATTENDED);
        (void)shared_add(&local->group->lock, &local->group->departed_count, UINTPTR_MAX);
    }
    local_unclaim(local);
    return suits;
}

ALLOT_INLINE allot_local *local_create(allot_local_group *group, size_t quota_bytes)
{
    allot_local *const local =
        allot_local_parent_take(group, group->local_bytes, LOCAL_FOR_BLOCK).memory;
    if (local == NULL) {
        return NULL;
    }
    *local = (allot_local){
        .stamp = stamp_for(local, LOCAL_MAGIC, LOCAL_FORMAT_VERSION),
        .group = group,
        .quota_bytes = quota_bytes,
    };
    local_entry *entries = pointer_to((uintptr_t)local_bin_numbered(local, group->class_count));
    for (uint32_t i = 0; i < group->class_count; i++) {
        const local_class *const class = &group->classes[i];
        *local_bin_numbered(local, i) = (local_bin){.top = entries,
                                                    .bottom = entries,
                                                    .limit = entries + class->depth,
                                                    .class_number = (uint16_t)i};
        entries += class->depth;
    }
    do {
        local->next = local_first_of(group);
    } while (
        !shared_replace(&group->lock, &group->locals, (uintptr_t)local->next, (uintptr_t)local));
    return local;
}

ALLOT_FUNCTION allot_local *allot_local_join(allot_local_group *group, size_t quota_bytes)
{
    for (allot_local *left = local_first_of(group);
         left != NULL && shared_peek(&group->departed_count) != 0; left = left->next) {
        if (local_move_in(left, quota_bytes)) {
            return left;
        }
    }
    allot_local *local = local_create(group, quota_bytes);
    if (local == NULL) {
        allot_local_group_collect(group);
        local = local_create(group, quota_bytes);
    }
    if (local == NULL) {
        allot_local_parent_refuse(group, group->local_bytes, LOCAL_LINE_BYTES);
    }
    return local;
}

ALLOT_FUNCTION void allot_local_trim(allot_local *local)
{
    const uint32_t class_count = local->group->class_count;
    for (uint32_t i = 0; i < class_count; i++) {
        allot_local_send_outbox(local_bin_numbered(local, i));
    }
    for (uintptr_t steps = local_steps_behind(local);
         steps > 0 && shared_peek(&local->backlog) != 0; steps--) {
        allot_local_catch_up(local);
    }
    local_chores chores = {0};
    local_go_inside(local);
    for (uint32_t i = 0; i < class_count; i++) {
        local_bin *const bin = local_bin_numbered(local, i);
        (void)allot_local_spill(local, bin, (size_t)(bin->top - bin->bottom), &chores);
        while (allot_local_drop_spare(local, bin, &chores)) {
        }
    }
    local_go_outside(local);
    allot_local_finish(local, &chores);
}

ALLOT_FUNCTION void allot_local_leave(allot_local *local)
{
    if (local == NULL) {
        return;
    }
    allot_local_trim(local);
    (void)shared_add(&local->group->lock, &local->group->departed_count, 1);
    shared_announce(&local->lock, &local->tenancy, LOCAL_DEPARTED);
    // Whoever posts from now on sees that, and helps. This is for those who posted just before.
    if (shared_load(&local->lock, &local->backlog) != 0) {
        allot_local_collect(local);
    }
}

ALLOT_PEEKING size_t local_cached_bytes(const allot_local *local, const local_bin *bin)
{
    return (size_t)(bin->top - bin->bottom) * local_class_of(local, bin)->slot_bytes;
}

ALLOT_FUNCTION allot_local_usage allot_local_usage_of(const allot_local *local)
{
    const size_t held_bytes = shared_peek(&local->held_bytes);
    size_t idle_bytes = shared_peek(&local->spare_bytes) + shared_peek(&local->stashed_bytes);
    for (uint32_t i = 0; i < local->group->class_count; i++) {
        idle_bytes += local_cached_bytes(local, local_bin_numbered(local, i));
    }
    return (allot_local_usage){
        .held_bytes = held_bytes,
        .peak_held_bytes = shared_peek(&local->peak_held_bytes),
        .taken_bytes = held_bytes > idle_bytes ? held_bytes - idle_bytes : 0U,
    };
}
