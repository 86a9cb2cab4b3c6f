// Requests that a cache cannot serve.
#include "local/access.h"
#include "local/quick.h"

enum {
    LOCAL_REFILLS_FOR_A_LOOK = 8,
    /// A class that has filled this many chunks is likely to fill the next.
    LOCAL_BUSY_CHUNKS = 2,
    /// A longer slot is often a buffer, of which only the start is written.
    LOCAL_DENSE_STRETCHES = 2,
};

/// Chunks grow with their class, so that a rare size costs little and a busy one few chunks.
ALLOT_INLINE uint32_t local_slots_wanted(const local_class *class, uint32_t chunk_count)
{
    const uint32_t slots = (uint32_t) class->first_slots << (chunk_count < 8U ? chunk_count : 8U);
    return slots < class->most_slots ? slots : class->most_slots;
}

ALLOT_INLINE local_chunk *local_obtain_chunk(allot_local *local, const local_bin *bin,
                                             uint32_t chunk_count)
{
    const local_class *const class = local_class_of(local, bin);
    const uint32_t slots = local_slots_wanted(class, chunk_count);
    const bool is_dense =
        chunk_count >= LOCAL_BUSY_CHUNKS &&
        class->slot_bytes <= LOCAL_DENSE_STRETCHES * local->group->shape.stretch_bytes;
    local_chunk *chunk = allot_local_adopt(local, bin);
    if (chunk == NULL) {
        chunk = allot_local_make_chunk(local, bin, slots,
                                       is_dense ? LOCAL_FOR_DENSE_SLOTS : LOCAL_FOR_SLOTS);
    }
    if (chunk == NULL && slots != class->least_slots) {
        chunk = allot_local_make_chunk(local, bin, class->least_slots, LOCAL_FOR_SLOTS);
    }
    return chunk;
}

/// Serves a request whose cache is empty.
ALLOT_APART void *local_refill(allot_local *local, local_bin *bin)
{
    local_chores chores = {0};
    local_go_inside(local);
    // Other cores write the list's line, so a look at it is dear. While there are slots it can
    // wait.
    if (bin->ring == NULL || local->draining != NULL ||
        ++local->refills % LOCAL_REFILLS_FOR_A_LOOK == 0) {
        local_attend(local, &chores);
    }
    allot_local_fill(local, bin, &chores);
    const uint32_t chunk_count = bin->chunk_count;
    if (!local_has_cached(bin) && bin->ring != NULL) {
        bin->ring = NULL; // Its first chunk is damaged, and so are the links to the others.
    }
    local_go_outside(local);
    allot_local_finish(local, &chores);
    if (ALLOT_LIKELY(local_has_cached(bin))) {
        return local_pop(bin);
    }

    local_chunk *const chunk = local_obtain_chunk(local, bin, chunk_count);
    if (chunk == NULL) {
        return NULL;
    }
    local_go_inside(local);
    allot_local_attach(local, chunk);
    allot_local_fill(local, bin, &chores);
    local_go_outside(local);
    return local_has_cached(bin) ? local_pop(bin) : NULL;
}

ALLOT_FUNCTION void *allot_local_attempt(allot_local *local, size_t alignment, size_t bytes,
                                         local_purpose purpose)
{
    const allot_local_group *const group = local->group;
    if (!local_is_for_a_slot(&group->shape, alignment, bytes)) {
        if (shared_peek(&local->backlog) != 0) {
            allot_local_catch_up(local);
        }
        return allot_local_make_large(local, alignment, bytes, purpose);
    }
    const size_t rounded = bytes != 0 ? bytes + padding_to(bytes, alignment) : alignment;
    local_bin *const bin = local_bin_at(local, group->routes[local_steps(rounded)]);
    void *const slot = local_has_cached(bin) ? local_pop(bin) : local_refill(local, bin);
    return slot != NULL && purpose == LOCAL_FOR_ZEROS ? ALLOT_MEMSET(slot, 0, bytes) : slot;
}

/// Looks further and further for memory, for a request that would otherwise fail.
ALLOT_COLD static void *local_insist(allot_local *local, size_t alignment, size_t bytes,
                                     local_purpose purpose)
{
    void *block = NULL;
    // Each attempt drains a step.
    for (uintptr_t steps = local_steps_behind(local); steps > 0 && block == NULL; steps--) {
        block = allot_local_attempt(local, alignment, bytes, purpose);
    }
    if (block == NULL) {
        allot_local_trim(local);
        block = allot_local_attempt(local, alignment, bytes, purpose);
    }
    for (allot_local *other = local_first_of(local->group); other != NULL && block == NULL;
         other = other->next) {
        allot_local_collect(other);
        local->rover = other;
        block = allot_local_attempt(local, alignment, bytes, purpose);
    }
    if (block == NULL) {
        allot_local_parent_refuse(local->group, bytes, alignment);
    }
    return block;
}

ALLOT_FUNCTION void *allot_local_serve(allot_local *local, size_t alignment, size_t bytes,
                                       local_purpose purpose)
{
    void *const block = allot_local_attempt(local, alignment, bytes, purpose);
    return ALLOT_LIKELY(block != NULL) ? block : local_insist(local, alignment, bytes, purpose);
}
