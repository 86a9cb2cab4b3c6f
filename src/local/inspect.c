// These walk the heap, and look into each block that is a chunk.
#include "local/verify.h"

typedef struct local_tour {
    allot_local_group *group;
    allot_visitor *visit;
    void *context;
    bool met_damage;
} local_tour;

/// Whether `address` is the state of the group or of one of its locals.
ALLOT_INLINE bool local_is_state(allot_local_group *group, const void *address)
{
    const allot_local *local = local_first_of(group);
    while (local != NULL && local != address) {
        local = local->next;
    }
    const local_ground *ground = local_ground_after(&local_estate_of(group)->grounds);
    while (ground != NULL && ground != address) {
        ground = local_ground_after(&ground->next);
    }
    return local != NULL || ground != NULL || address == group;
}

typedef enum local_sight {
    LOCAL_SAW_SLOT,
    LOCAL_SAW_END,
    LOCAL_SAW_NO_CHUNK,
    LOCAL_SAW_DAMAGE,
} local_sight;

/// Describes the slot with this number, if a chunk starts at `address`. Needs the group's lock.
ALLOT_INLINE local_sight local_look(allot_local_group *group, const void *address, uint32_t number,
                                    allot_block *slot)
{
    const local_chunk *const chunk =
        allot_local_parent_find(group, pointer_to((uintptr_t)address + 1U));
    if (chunk == NULL || chunk != address) {
        return LOCAL_SAW_NO_CHUNK;
    }
    if (!local_header_is_sound(group, chunk)) {
        return LOCAL_SAW_DAMAGE;
    }
    if (number != 0 && number >= chunk->slots) {
        return LOCAL_SAW_END;
    }
    const local_mark mark = local_peek_mark(chunk, number);
    *slot = (allot_block){
        .address = local_slot_at(chunk, number),
        .usable_bytes = local_usable_bytes(chunk),
        .total_bytes = local_usable_bytes(chunk),
        .used = mark == LOCAL_MARK_LIVE,
    };
    return mark <= LOCAL_MARK_LIVE ? LOCAL_SAW_SLOT : LOCAL_SAW_DAMAGE;
}

ALLOT_FUNCTION static bool local_visit_block(const allot_block *block, void *context)
{
    local_tour *const tour = context;
    allot_local_group *const group = tour->group;
    if (!block->used) {
        return tour->visit(block, tour->context);
    }
    for (uint32_t number = 0;; number++) {
        allot_block slot = {0};
        const allot_lock_key key = allot_lock_enter(&group->lock);
        const local_sight sight = local_look(group, block->address, number, &slot);
        allot_lock_leave(&group->lock, key);
        if (sight == LOCAL_SAW_NO_CHUNK && number == 0) {
            return local_is_state(group, block->address) || tour->visit(block, tour->context);
        }
        if (sight != LOCAL_SAW_SLOT) {
            tour->met_damage = sight == LOCAL_SAW_DAMAGE;
            return !tour->met_damage;
        }
        if (!tour->visit(&slot, tour->context)) {
            return false;
        }
    }
}

ALLOT_FUNCTION bool allot_local_walk(allot_local *local, allot_visitor *visit, void *context)
{
    if (!local_stamps_are_sound(local)) {
        return false;
    }
    local_tour tour = {.group = local->group, .visit = visit, .context = context};
    return allot_heap_walk(local_heap_of(local), local_visit_block, &tour) && !tour.met_damage;
}

ALLOT_FUNCTION static bool local_count_block(const allot_block *block, void *context)
{
    allot_stats *const stats = context;
    // Other threads may make a walk see the same bytes twice.
    const size_t bytes =
        block->total_bytes < stats->overhead_bytes ? block->total_bytes : stats->overhead_bytes;
    *(block->used ? &stats->used_bytes : &stats->free_bytes) += bytes;
    stats->overhead_bytes -= bytes;
    return true;
}

ALLOT_FUNCTION allot_stats allot_local_stats(allot_local *local)
{
    allot_stats stats = allot_heap_stats(local_heap_of(local));
    stats.used_bytes = 0;
    stats.free_bytes = 0;
    stats.overhead_bytes = stats.total_bytes;
    (void)allot_local_walk(local, local_count_block, &stats);
    return stats;
}

ALLOT_FUNCTION void allot_local_reset_low_water(allot_local *local)
{
    shared_poke(&local->peak_held_bytes, shared_peek(&local->held_bytes));
    allot_heap_reset_low_water(local_heap_of(local));
}
