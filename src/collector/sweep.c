// Sweeping. Looking at a slot is a unit. Taking up a chunk is a few, as is finishing with one.
#include "collector/layout.h"

ALLOT_FUNCTION void allot_gc_unlist(gc_state *gc, gc_chunk *chunk)
{
    if (chunk->free_slots == NULL) {
        return;
    }
    gc->sizes[gc_size_index(chunk->slot_bytes)].free_bytes -=
        (size_t)(chunk->slots - chunk->used) * chunk->slot_bytes;
    *chunk->link_to_open = chunk->next_open;
    if (chunk->next_open != NULL) {
        chunk->next_open->link_to_open = chunk->link_to_open;
    }
    chunk->free_slots = NULL;
}

/// Records that `count` more slots of `chunk` are free, and that its list now starts at `first`.
ALLOT_INLINE void list_freed(gc_state *gc, gc_chunk *chunk, const void *first, uint32_t count)
{
    if (count == 0) {
        return;
    }
    gc_size_class *const size = &gc->sizes[gc_size_index(chunk->slot_bytes)];
    if (chunk->free_slots == NULL) {
        chunk->next_open = size->open;
        chunk->link_to_open = &size->open;
        if (size->open != NULL) {
            size->open->link_to_open = &chunk->next_open;
        }
        size->open = chunk;
    }
    chunk->free_slots = first;
    chunk->used = (uint16_t)(chunk->used - count);
    size->free_bytes += count * chunk->slot_bytes;
}

ALLOT_INLINE uint32_t sweep_slots(gc_state *gc, gc_chunk *chunk, uint32_t units)
{
    const uint32_t white = gc_white(gc);
    const size_t slot_bytes = chunk->slot_bytes;
    const uintptr_t end = gc_objects_end(chunk);
    const void *first = chunk->free_slots;
    uint32_t count = 0;
    const void *scrap[2];
    uintptr_t object = gc->next_to_sweep;
    for (; object != end && units != 0; object += slot_bytes, units--) {
        const uint32_t header = ALLOT_COLLECTOR_READ(*gc_header(object));
        const bool is_dead = (header & white) != 0;
        if (is_dead || GC_HAS_CACHES) {
            // A large core would mispredict the branch, so a live slot's stores go to `scrap`.
            const uintptr_t live_mask = (uintptr_t)is_dead - 1U;
            const uintptr_t slot = object ^ ((object ^ (uintptr_t)&scrap[1]) & live_mask);
            *gc_header(slot) = header >> GC_OFFSET_SHIFT << GC_OFFSET_SHIFT;
            *gc_pointer_at(slot) = first;
            first = is_dead ? pointer_to(object) : first;
            count += is_dead;
        }
    }
    list_freed(gc, chunk, first, count);
    gc->next_to_sweep = object == end ? 0 : object;
    return units;
}

ALLOT_FUNCTION uint32_t allot_gc_sweep(gc_state *gc, uint32_t units)
{
    while (gc->unswept != NULL && units != 0) {
        gc_chunk *const chunk = gc->unswept;
        gc_chunk **destination = &gc->chunks;
        if (gc->next_to_sweep != 0) {
            units = sweep_slots(gc, chunk, units);
        } else {
            if (chunk->marked == 0) {
                allot_gc_unlist(gc, chunk);
                gc->room_bytes += allot_gc_chunk_cost(gc, chunk->slot_bytes);
                destination = &gc->spent[gc_is_large(chunk->slot_bytes)];
            } else if (chunk->marked != chunk->used) {
                gc->next_to_sweep = gc_first_object(chunk);
            }
            gc->rest_bytes += chunk->slot_bytes * chunk->marked * 2U;
            chunk->marked = 0;
            chunk->colour = gc->front.colour;
        }
        if (gc->next_to_sweep == 0) {
            gc->unswept = chunk->next;
            chunk->next = *destination;
            *destination = chunk;
        }
        units = gc_spend(units, GC_UNITS_FOR_A_CHUNK);
    }
    return units;
}
