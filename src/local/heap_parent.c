// parent.h, for a heap. Its attempts are used, since there may be more to try before a failure.
#include "heap/attempt.h"
#include "heap/refuse.h"
#include "heap/regions.h"
#include "local/over_heap.h"

ALLOT_STEP local_ground *local_ground_around(const local_estate *estate, uintptr_t address)
{
    local_ground *ground = local_ground_after(&estate->grounds);
    while (ground != NULL && !local_ground_holds(ground, address)) {
        ground = local_ground_after(&ground->next);
    }
    return ground;
}

ALLOT_FUNCTION bool allot_local_cover(local_estate *estate, uintptr_t address)
{
    if (local_ground_around(estate, address) != NULL) {
        return true;
    }
    allot_heap *const heap = estate->heap;
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const heap_span span = span_around(heap, ref_to(heap, address));
    allot_lock_leave(&state_of(heap)->lock, key);

    const uintptr_t start = address_of(heap, span.base);
    const uintptr_t bytes = (uintptr_t)span.eighths * 8U;
    const size_t map_bytes = ((bytes >> estate->stretch_shift) + 3U) * sizeof(shared_word);
    local_ground *const ground = allot_heap_try_alloc(
        heap, LOCAL_LINE_BYTES, local_in_lines(sizeof(local_ground) + map_bytes));
    if (ground == NULL) {
        return false;
    }
    *ground = (local_ground){
        .address = start, .bytes = bytes, .first_stretch = start >> estate->stretch_shift};
    ALLOT_MEMSET(ground + 1, 0, map_bytes);
    shared_word *link = &estate->grounds;
    while (!shared_replace(&estate->group.lock, link, 0, (uintptr_t)ground)) {
        local_ground *const listed = local_ground_after(link);
        if (listed->address == start) { // Another thread was first.
            allot_heap_free(heap, ground);
            break;
        }
        link = &listed->next;
    }
    return true;
}

ALLOT_FUNCTION local_grant allot_local_parent_take(allot_local_group *group, size_t bytes,
                                                   local_purpose purpose)
{
    local_estate *const estate = local_estate_of(group);
    void *memory = allot_heap_try_alloc(estate->heap, LOCAL_LINE_BYTES, bytes);
    if (memory != NULL && ALLOT_UNLIKELY(!allot_local_cover(estate, (uintptr_t)memory))) {
        allot_heap_free(estate->heap, memory);
        memory = NULL;
    }
    if (memory != NULL && purpose == LOCAL_FOR_ZEROS) {
        ALLOT_MEMSET(memory, 0, bytes);
    }
    return (local_grant){.memory = memory};
}

ALLOT_FUNCTION void allot_local_parent_give(allot_local_group *group, local_grant grant,
                                            size_t bytes)
{
    (void)bytes;
    allot_heap_free(local_estate_of(group)->heap, grant.memory);
}

ALLOT_FUNCTION void allot_local_parent_map(allot_local_group *group, uintptr_t from, uintptr_t to,
                                           const local_chunk *chunk)
{
    const local_estate *const estate = local_estate_of(group);
    const local_ground *const ground = local_ground_around(estate, from);
    if (ground == NULL) { // Only if the list was overwritten, since every grant is covered.
        return;
    }
    const shared_word *const last = local_entry_for(estate, ground, to);
    // A walk holds the lock while it reads a chunk that it found in the map.
    const allot_lock_key key = allot_lock_enter(&group->lock);
    for (shared_word *entry = local_entry_for(estate, ground, from); entry <= last; entry++) {
        shared_poke(entry, (uintptr_t)chunk);
    }
    allot_lock_leave(&group->lock, key);
}

ALLOT_FUNCTION void allot_local_parent_note_owner(const local_chunk *chunk,
                                                  const allot_local *owner)
{
    (void)chunk;
    (void)owner;
}

ALLOT_FUNCTION local_chunk *allot_local_parent_find(allot_local_group *group, const void *block)
{
    const local_estate *const estate = local_estate_of(group);
    const local_ground *const ground = local_ground_around(estate, (uintptr_t)block);
    return ground != NULL
               ? local_chunk_by_map(local_entry_for(estate, ground, (uintptr_t)block), block)
               : NULL;
}

ALLOT_COLD void allot_local_parent_refuse(allot_local_group *group, size_t bytes, size_t alignment)
{
    allot_heap *const heap = local_estate_of(group)->heap;
    (void)allot_heap_refuse_request(heap, bytes, alignment,
                                    allot_lock_enter(&state_of(heap)->lock));
}
