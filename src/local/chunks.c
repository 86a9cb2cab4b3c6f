// Chunks and large blocks, from the parent and back.
#include "local/engine.h"

/// No request may be so large that a header and slack could make it wrap.
#define LOCAL_MOST_BYTES (SIZE_MAX / 2U)

ALLOT_FUNCTION bool allot_local_may_hold(const allot_local *local, size_t more_bytes)
{
    // Only the caller adds to what it holds, so the answer stays true.
    return more_bytes <= local->quota_bytes - shared_peek(&local->held_bytes);
}

ALLOT_FUNCTION void allot_local_charge(allot_local *local, size_t bytes)
{
    const size_t held = shared_add(&local->lock, &local->held_bytes, bytes);
    if (held > shared_peek(&local->peak_held_bytes)) {
        shared_poke(&local->peak_held_bytes, held);
    }
}

/// Enters a chunk in the map, or takes it out if `name` is NULL. Where blocks are wider than a
/// stretch, only the entries for the header and for their first bytes are needed.
ALLOT_STEP void local_map_chunk(allot_local_group *group, const local_chunk *chunk,
                                const local_chunk *name)
{
    const uintptr_t start = (uintptr_t)chunk;
    const uintptr_t stretch = group->shape.stretch_bytes;
    const uintptr_t last = start + chunk->bytes - stretch;
    const bool is_sparse = chunk->slots == 0 || chunk->slot_bytes > stretch;
    allot_local_parent_map(group, start, is_sparse ? start : last, name);
    for (uint32_t i = 0; is_sparse && (i == 0 || i < chunk->slots); i++) {
        const uintptr_t block = (uintptr_t)local_slot_at(chunk, i);
        const uintptr_t near = block < last ? block : last;
        if ((near ^ start) >= stretch) {
            allot_local_parent_map(group, near, near, name);
        }
    }
    if (chunk->slots != 0) {
        allot_local_parent_note_owner(chunk, name != NULL ? local_owner_of(chunk) : NULL);
    }
}

/// A chunk with a header for `alignment` past its first `head_bytes`, which is not yet in the map.
ALLOT_STEP local_chunk *local_open_chunk(allot_local *local, size_t head_bytes, size_t alignment,
                                         size_t bytes, local_purpose purpose)
{
    if (!allot_local_may_hold(local, bytes)) {
        return NULL;
    }
    const local_grant grant = allot_local_parent_take(local->group, bytes, purpose);
    local_chunk *const chunk = grant.memory;
    if (chunk == NULL) {
        return NULL;
    }
    const uintptr_t after_head = (uintptr_t)chunk + head_bytes;
    *chunk = (local_chunk){
        .seal = local_seal_of((uintptr_t)chunk),
        .owner = {(uintptr_t)local},
        .first = after_head + padding_to(after_head, alignment),
        .bytes = bytes,
        .home = grant.home,
    };
    allot_local_charge(local, bytes);
    return chunk;
}

ALLOT_FUNCTION local_chunk *allot_local_make_chunk(allot_local *local, const local_bin *bin,
                                                   uint32_t slots, local_purpose purpose)
{
    const uint32_t slot_bytes = local_class_of(local, bin)->slot_bytes;
    const uint32_t natural = slot_bytes & (0U - slot_bytes);
    const uint32_t most = local->group->shape.most_slot_alignment;
    const uint32_t alignment = natural < most ? natural : most;
    const uint32_t rows = local_row_count(slots);
    const size_t head_bytes = local_in_lines(local_vacancies_offset(slots) + rows * 4U);
    const size_t bytes =
        head_bytes + local_slack_for(alignment) + local_in_lines((size_t)slots * slot_bytes);
    local_chunk *const chunk = local_open_chunk(local, head_bytes, alignment, bytes, purpose);
    if (chunk == NULL) {
        return NULL;
    }
    chunk->inverse = local_class_of(local, bin)->inverse;
    chunk->slots = (uint16_t)slots;
    chunk->slot_bytes = slot_bytes;
    chunk->bin_offset = (uint16_t)((uintptr_t)bin - (uintptr_t)local);
    *local_books_of(chunk) = (local_books){.vacant_rows = low_bits(rows), .vacant_slots = slots};
    ALLOT_MEMSET(local_marks_of(chunk), LOCAL_MARK_FREE, slots);
    allot_word *const vacancies = local_vacancies_of(chunk);
    for (uint32_t row = 0; row < rows; row++) {
        vacancies[row] = low_bits(slots - row * LOCAL_ROW_SLOTS);
    }
    local_map_chunk(local->group, chunk, chunk);
    return chunk;
}

/// The size of a chunk with `bytes` after its first `head_bytes`.
ALLOT_INLINE size_t local_large_bytes(const allot_local_group *group, size_t head_bytes,
                                      size_t bytes)
{
    const size_t whole = head_bytes + local_in_lines(bytes != 0 ? bytes : 1U);
    return whole > group->shape.stretch_bytes ? whole : group->shape.stretch_bytes;
}

ALLOT_FUNCTION void *allot_local_make_large(allot_local *local, size_t alignment, size_t bytes,
                                            local_purpose purpose)
{
    if (bytes > LOCAL_MOST_BYTES || alignment > LOCAL_MOST_BYTES - bytes) {
        return NULL;
    }
    const size_t whole =
        local_large_bytes(local->group, LOCAL_HEADER_BYTES + local_slack_for(alignment), bytes);
    local_chunk *const chunk =
        local_open_chunk(local, LOCAL_HEADER_BYTES, alignment, whole, purpose);
    if (chunk == NULL) {
        return NULL;
    }
    chunk->large_mark = LOCAL_MARK_LIVE;
    local_map_chunk(local->group, chunk, chunk);
    return pointer_to(chunk->first);
}

ALLOT_INLINE local_grant local_grant_of(local_chunk *chunk)
{
    return (local_grant){.memory = chunk, .home = chunk->home};
}

ALLOT_FUNCTION void *allot_local_resize_large(allot_local *local, local_chunk *chunk, size_t bytes)
{
    allot_local_group *const group = local->group;
    allot_local *const owner = local_owner_of(chunk);
    if (bytes > LOCAL_MOST_BYTES || chunk->first - (uintptr_t)chunk != LOCAL_HEADER_BYTES) {
        return NULL;
    }
    const size_t old_whole = chunk->bytes;
    const size_t whole = local_large_bytes(group, LOCAL_HEADER_BYTES, bytes);
    const size_t own = owner == local ? old_whole : 0U;
    if (whole > own && !allot_local_may_hold(local, whole - own)) {
        return NULL;
    }
    local_map_chunk(group, chunk, NULL);
    local_chunk *const resized =
        allot_local_parent_resize(group, local_grant_of(chunk), old_whole, whole);
    if (resized == NULL) {
        local_map_chunk(group, chunk, chunk);
        return NULL;
    }
    resized->seal = local_seal_of((uintptr_t)resized);
    resized->first = (uintptr_t)resized + LOCAL_HEADER_BYTES;
    resized->bytes = whole;
    shared_poke(&resized->owner, (uintptr_t)local);
    local_discharge(owner, old_whole);
    allot_local_charge(local, whole);
    local_map_chunk(group, resized, resized);
    return pointer_to(resized->first);
}

ALLOT_FUNCTION void allot_local_release(allot_local_group *group, local_chunk *chunk)
{
    local_map_chunk(group, chunk, NULL);
    local_discharge(local_owner_of(chunk), chunk->bytes);
    allot_local_parent_give(group, local_grant_of(chunk), chunk->bytes);
}
