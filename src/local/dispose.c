// Frees that a cache or an outbox cannot simply take, and the diagnosis of those that are wrong.
#include "local/access.h"
#include "local/quick.h"

ALLOT_INLINE local_mark *local_mark_of(local_chunk *chunk, const void *block)
{
    return chunk->slots != 0 ? local_marks_of(chunk) + local_slot_number(chunk, block)
                             : &chunk->large_mark;
}

ALLOT_INLINE allot_fault local_diagnose(local_chunk *chunk, const void *block)
{
    if (chunk == NULL) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    if (ALLOT_CHECKS && !local_is_sealed(chunk)) {
        return ALLOT_FAULT_DAMAGE;
    }
    if (chunk->slots != 0 ? local_slot_number(chunk, block) >= chunk->slots
                          : (uintptr_t)block != chunk->first) {
        return (uintptr_t)block - (uintptr_t)chunk < chunk->bytes ? ALLOT_FAULT_MISALIGNED_POINTER
                                                                  : ALLOT_FAULT_FOREIGN_POINTER;
    }
    const local_mark mark = *local_mark_of(chunk, block);
    if (mark == LOCAL_MARK_LIVE) {
        return ALLOT_FAULT_NONE;
    }
    return mark == LOCAL_MARK_FREE ? ALLOT_FAULT_DOUBLE_FREE : ALLOT_FAULT_DAMAGE;
}

ALLOT_FUNCTION local_chunk *allot_local_verify(allot_local_group *group, const void *handle,
                                               const void *block)
{
    local_chunk *const chunk = allot_local_parent_find(group, block);
    const allot_fault fault = local_diagnose(chunk, block);
    if (ALLOT_UNLIKELY(fault != ALLOT_FAULT_NONE)) {
        allot_on_fault(fault, handle, block);
        return NULL;
    }
    return chunk;
}

/// Makes room in a full cache. One that only ever overflows shrinks, so that it pins fewer chunks:
/// to a batch, and further if its slots lie in many.
ALLOT_INLINE void local_overflow(allot_local *local, local_bin *bin, void *slot, local_mark *mark)
{
    const size_t cached = (size_t)(bin->top - bin->bottom);
    const size_t batch = local_class_of(local, bin)->batch;
    const size_t spilt = cached < batch ? cached : batch;
    local_chores chores = {0};
    local_go_inside(local);
    const size_t chunks = allot_local_spill(local, bin, spilt, &chores);
    local_attend(local, &chores);
    local_go_outside(local);
    const size_t pinned = cached > batch ? cached : chunks;
    bin->limit -= pinned > LOCAL_LEAST_DEPTH && spilt > 1U ? 1 : 0;
    local_push(bin, slot, mark);
    allot_local_finish(local, &chores);
}

/// Puts a block on its owner's pending list. Returns that local if it needs help.
ALLOT_STEP allot_local *local_send_block(local_chunk *chunk, const void *block)
{
    *local_mark_of(chunk, block) = LOCAL_MARK_FREE;
    if (chunk->slots == 0) {
        return allot_local_send(chunk, 0, 0);
    }
    const uint32_t number = local_slot_number(chunk, block);
    return allot_local_send(chunk, number / LOCAL_ROW_SLOTS, local_slot_bit(number));
}

/// Starts a new row in an outbox.
ALLOT_INLINE void local_gather(local_bin *bin, local_chunk *chunk, const void *block)
{
    const uint32_t number = local_slot_number(chunk, block);
    local_mark *const mark = local_marks_of(chunk) + number;
    *mark = LOCAL_MARK_FREE;
    allot_local_send_outbox(bin);
    bin->outgoing_row = mark - number % LOCAL_ROW_SLOTS;
    bin->outgoing_chunk = chunk;
    bin->outgoing_slots = local_slot_bit(number);
}

ALLOT_FUNCTION void allot_local_dispose(allot_local_group *group, allot_local *local, void *block)
{
    if (block == NULL) {
        return;
    }
    local_chunk *const chunk =
        allot_local_verify(group, local != NULL ? (const void *)local : group, block);
    if (chunk == NULL) {
        return;
    }
    const bool is_own = local_owner_of(chunk) == local;
    if (chunk->slots == 0 && (is_own || group->shape.parent_never_waits)) {
        allot_local_release(group, chunk);
        return;
    }
    if (chunk->slots != 0 && local != NULL && (is_own || group->shape.gathers_posts)) {
        local_bin *const bin = local_bin_at(local, chunk->bin_offset);
        if (local_free_quickly(local, chunk, block)) {
            return;
        }
        if (is_own) {
            local_overflow(local, bin, block, local_mark_of(chunk, block));
        } else {
            local_gather(bin, chunk, block);
        }
        return;
    }
    allot_local *const needy = local_send_block(chunk, block);
    if (needy != NULL) {
        (void)allot_local_help(needy);
    }
}

ALLOT_FUNCTION void allot_local_post(allot_local_group *group, void *block)
{
    local_chunk *const chunk = block != NULL ? allot_local_verify(group, group, block) : NULL;
    if (chunk != NULL) {
        (void)local_send_block(chunk, block);
    }
}

ALLOT_FUNCTION size_t allot_local_usable_size(allot_local *local, const void *block)
{
    const local_chunk *const chunk =
        block != NULL ? allot_local_verify(local->group, local, block) : NULL;
    return chunk != NULL ? local_usable_bytes(chunk) : 0U;
}
