// The life of a group over a heap.
#include "heap/attempt.h"
#include "heap/regions.h"
#include "local/access.h"
#include "local/over_heap.h"

/// Each class of each local may hold a part-filled chunk, so a small heap gets few and small ones.
ALLOT_INLINE local_shape local_shape_for(size_t heap_bytes)
{
    uint32_t scale = 1;
    while (scale < 4U && heap_bytes >= (size_t)scale << 19) {
        scale *= 2U;
    }
    const uint32_t largest_slot = scale * ALLOT_ROUND_UP(256, LOCAL_LINE_BYTES);
    return (local_shape){
        .stretch_bytes = largest_slot,
        .largest_slot = largest_slot,
        .fineness = 4,
        .first_chunk_bytes = largest_slot,
        .most_chunk_bytes = 8U * largest_slot,
        .most_slot_alignment = LOCAL_LINE_BYTES,
        .cache_bytes = 4U * largest_slot,
        .most_depth = scale * LOCAL_LEAST_DEPTH,
        .most_batch = scale * 2U,
        .drain_budget = scale * 4U,
        .weight_shift = 31U - leading_zeros(largest_slot),
        .most_backlog = 64,
        .visits_sleepers = true,
    };
}

/// Gives each region a map now, so that no request has to.
ALLOT_INLINE void local_cover_regions(local_estate *estate)
{
    allot_heap *const heap = estate->heap;
    for (uint32_t i = 0; i < ALLOT_HEAP_MAX_REGIONS; i++) {
        const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
        const heap_span span = span_numbered(heap, i < state_of(heap)->region_count ? i : 0U);
        allot_lock_leave(&state_of(heap)->lock, key);
        (void)allot_local_cover(estate, address_of(heap, span.base));
    }
}

ALLOT_FUNCTION allot_local_group *allot_local_group_init(allot_heap *heap)
{
    if (heap == NULL) {
        return NULL;
    }
    const local_shape shape = local_shape_for(allot_heap_stats(heap).total_bytes);
    const size_t class_bytes = allot_local_class_count(&shape) * sizeof(local_class);
    const size_t route_bytes = (local_steps(shape.largest_slot) + 1U) * sizeof(uint16_t);
    local_estate *const estate = allot_heap_try_alloc(
        heap, LOCAL_LINE_BYTES, local_in_lines(sizeof *estate + class_bytes + route_bytes));
    if (estate == NULL) {
        return NULL;
    }
    *estate = (local_estate){.heap = heap, .stretch_shift = shape.weight_shift};
    const uintptr_t tables = (uintptr_t)(estate + 1);
    allot_local_open_group(&estate->group, &shape, pointer_to(tables),
                           pointer_to(tables + class_bytes));
    local_cover_regions(estate);
    if (local_ground_after(&estate->grounds) == NULL) {
        allot_heap_free(heap, estate);
        return NULL;
    }
    return &estate->group;
}

ALLOT_FUNCTION bool allot_local_group_destroy(allot_local_group *group)
{
    // Twice, since the first may send requests on to locals that it has passed.
    allot_local_group_collect(group);
    allot_local_group_collect(group);
    for (allot_local *local = local_first_of(group); local != NULL; local = local->next) {
        if (local_tenancy_of(local) != LOCAL_DEPARTED || shared_peek(&local->held_bytes) != 0) {
            return false;
        }
    }
    local_estate *const estate = local_estate_of(group);
    for (allot_local *next = local_first_of(group); next != NULL;) {
        allot_local *const local = next;
        next = local->next;
        local->stamp.magic = 0;
        allot_heap_free(estate->heap, local);
    }
    for (local_ground *next = local_ground_after(&estate->grounds); next != NULL;) {
        local_ground *const ground = next;
        next = local_ground_after(&ground->next);
        allot_heap_free(estate->heap, ground);
    }
    group->stamp.magic = 0;
    allot_heap_free(estate->heap, estate);
    return true;
}
