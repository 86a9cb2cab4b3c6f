// The pending list: any thread pushes a request, and whoever has access takes the whole list at
// once, so no request is ever popped while another thread is looking at it. The slots of a request
// are not vacant until it is drained, which keeps their chunk from the parent until then.
#include "local/access.h"
#include "local/engine.h"
#include "local/quick.h"

enum {
    /// Once others have had to help a thread, they do so this much sooner.
    LOCAL_NEGLECT_FACTOR = 16
};

ALLOT_INLINE uint32_t local_request_seal(const local_request *request)
{
    const wide_value next = widen((uintptr_t)request->next);
    return local_seal_of(next.low + local_seal_of((uintptr_t)request + next.high)) ^ request->slots;
}

ALLOT_STEP uintptr_t local_weight_of(const allot_local *owner, const local_chunk *chunk,
                                     uint32_t slots)
{
    const size_t bytes = slots != 0 ? (size_t)count_ones(slots) * chunk->slot_bytes : chunk->bytes;
    return 1U + (bytes >> owner->group->shape.weight_shift);
}

ALLOT_INLINE bool local_needs_help(allot_local *owner, uintptr_t backlog)
{
    const local_shape *const shape = &owner->group->shape;
    const local_tenancy tenancy = local_tenancy_of(owner);
    const uintptr_t tolerated = tenancy == LOCAL_ATTENDED
                                    ? shape->most_backlog
                                    : shape->most_backlog / LOCAL_NEGLECT_FACTOR;
    return tenancy == LOCAL_DEPARTED || (shape->visits_sleepers && backlog > tolerated);
}

/// The chunk may just have been adopted, by a local whose making the caller has yet to see.
ALLOT_INLINE allot_local *local_reach_owner(const local_chunk *chunk)
{
    return ALLOT_HAS_ATOMICS ? pointer_to(shared_load(NULL, &chunk->owner)) : local_owner_of(chunk);
}

ALLOT_FUNCTION allot_local *allot_local_send(local_chunk *chunk, uint32_t row, uint32_t slots)
{
    allot_local *const owner = local_reach_owner(chunk);
    local_request *const request =
        local_slot_at(chunk, slots != 0 ? row * LOCAL_ROW_SLOTS + trailing_zeros(slots) : 0U);
    const uintptr_t backlog =
        shared_add(&owner->lock, &owner->backlog, local_weight_of(owner, chunk, slots));
    request->slots = slots;
    uintptr_t head = 0;
    do {
        head = shared_peek(&owner->pending);
        request->next = pointer_to(head);
        request->seal = local_request_seal(request);
    } while (!shared_replace(&owner->lock, &owner->pending, head, (uintptr_t)request));
    // The chunk may be gone by now.
    return local_needs_help(owner, backlog) ? owner : NULL;
}

ALLOT_FUNCTION void allot_local_send_outbox(local_bin *bin)
{
    if (bin->outgoing_row == NULL) {
        return;
    }
    local_chunk *const chunk = bin->outgoing_chunk;
    const uint32_t row = (uint32_t)(bin->outgoing_row - local_marks_of(chunk)) / LOCAL_ROW_SLOTS;
    bin->outgoing_row = NULL;
    allot_local *const needy = allot_local_send(chunk, row, bin->outgoing_slots);
    if (needy != NULL) {
        (void)allot_local_help(needy);
    }
}

ALLOT_INLINE uint32_t local_row_of(const local_chunk *chunk, const local_request *request)
{
    return local_slot_number(chunk, request) / LOCAL_ROW_SLOTS;
}

ALLOT_FUNCTION void allot_local_drain(allot_local *local, local_thrift thrift, local_chores *chores)
{
    allot_local_group *const group = local->group;
    for (uint32_t left = group->shape.drain_budget; left > 0 && local->draining != NULL; left--) {
        local_request *const request = local->draining;
        local_chunk *const chunk = allot_local_parent_find(group, request);
        if (ALLOT_CHECKS && ALLOT_UNLIKELY(request->seal != local_request_seal(request) ||
                                           chunk == NULL || !local_is_sealed(chunk))) {
            // The rest of the list is lost with its link.
            local->draining = NULL;
            chores->fault = ALLOT_FAULT_DAMAGE;
            chores->culprit = request;
            return;
        }
        local->draining = request->next;
        chores->weight += local_weight_of(local, chunk, request->slots);
        if (request->slots == 0 || local_owner_of(chunk) != local) {
            request->next = chores->errands;
            chores->errands = request;
            continue;
        }
        local_bin *const bin = local_bin_at(local, chunk->bin_offset);
        allot_local_vacate(local, chunk, local_row_of(chunk, request), request->slots, chores);
        if (thrift == LOCAL_KEEP_NOTHING) {
            (void)allot_local_drop_spare(local, bin, chores);
        }
    }
}

ALLOT_FUNCTION void allot_local_finish(allot_local *local, const local_chores *chores)
{
    allot_local_group *const group = local->group;
    if (chores->weight != 0) {
        (void)shared_add(&local->lock, &local->backlog, 0U - chores->weight);
    }
    for (local_chunk *next = chores->empty; next != NULL;) {
        local_chunk *const chunk = next;
        next = local_books_of(chunk)->next;
        allot_local_release(group, chunk);
    }
    for (const local_request *next = chores->errands; next != NULL;) {
        const local_request *const request = next;
        next = request->next;
        local_chunk *const chunk = allot_local_parent_find(group, request);
        if (request->slots == 0) {
            allot_local_release(group, chunk);
        } else {
            (void)allot_local_send(chunk, local_row_of(chunk, request), request->slots);
        }
    }
    if (ALLOT_UNLIKELY(chores->fault != ALLOT_FAULT_NONE)) {
        allot_on_fault(chores->fault, local, chores->culprit);
    }
}

ALLOT_FUNCTION void allot_local_catch_up(allot_local *local)
{
    local_chores chores = {0};
    local_go_inside(local);
    local_attend(local, &chores);
    local_go_outside(local);
    allot_local_finish(local, &chores);
}
