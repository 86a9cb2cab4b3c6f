// Allocation, when the inline path has no slot or no credit, and the pacing.
#include "collector/layout.h"

typedef struct gc_request {
    size_t slot_bytes;
    size_t size; ///< Its index, or GC_LARGE.
    size_t cost; ///< Of a chunk for it.
} gc_request;

ALLOT_FUNCTION size_t allot_gc_chunk_cost(const gc_state *gc, size_t slot_bytes)
{
    return GC_PARENT_BYTES + (gc_is_large(slot_bytes)
                                  ? GC_FIRST_OBJECT - GC_HEADER_BYTES + slot_bytes
                                  : gc->chunk_bytes);
}

ALLOT_FUNCTION size_t allot_gc_give_back(gc_state *gc)
{
    gc_chunk **const list = &gc->spent[gc->spent[true] != NULL || gc->keeps_chunks];
    gc_chunk *const chunk = *list;
    if (chunk == NULL) {
        return 0;
    }
    *list = chunk->next;
    const size_t cost = allot_gc_chunk_cost(gc, chunk->slot_bytes);
    allot_gc_leave(gc);
    allot_free(gc->parent, chunk);
    allot_gc_enter(gc);
    return cost;
}

/// Spent chunks count as room, so as much goes back first as is asked for.
ALLOT_INLINE gc_chunk *borrow_chunk(gc_state *gc, size_t cost)
{
    for (size_t given = 0, last = 1; given < cost && last != 0; given += last) {
        last = allot_gc_give_back(gc);
    }
    const size_t bytes = cost - GC_PARENT_BYTES;
    allot_gc_leave(gc);
    gc_chunk *const chunk = ALLOT_ALIGNMENT == ALLOT_COLLECTOR_ALIGNMENT
                                ? allot_alloc(gc->parent, bytes)
                                : allot_aligned_alloc(gc->parent, ALLOT_COLLECTOR_ALIGNMENT, bytes);
    allot_gc_enter(gc);
    return chunk;
}

/// Returns the slots of a new chunk, as a list, or NULL.
ALLOT_INLINE const void *open_chunk(gc_state *gc, const gc_request *request)
{
    const size_t slot_bytes = request->slot_bytes;
    const size_t cost = request->cost;
    gc_chunk *chunk = gc->spent[false];
    if (chunk != NULL && request->size != GC_LARGE) {
        gc->spent[false] = chunk->next;
    } else {
        chunk = borrow_chunk(gc, cost);
    }
    if (chunk == NULL) {
        return NULL;
    }
    const uintptr_t last = (uintptr_t)chunk + cost - GC_PARENT_BYTES + GC_HEADER_BYTES - slot_bytes;
    uintptr_t object = gc_first_object(chunk);
    uint32_t slots = 0;
    for (; object <= last; object += slot_bytes, slots++) {
        gc_prefetch(object + gc->chunk_bytes); // Where the parent's next block is likely to be.
        *gc_header(object) = (uint32_t)(object - (uintptr_t)chunk) << (GC_OFFSET_SHIFT - 2);
        *gc_pointer_at(object) = pointer_to(object + slot_bytes);
    }
    *gc_pointer_at(object - slot_bytes) = NULL;

    ALLOT_MEMSET(chunk, 0, sizeof *chunk);
    chunk->next = gc->chunks;
    chunk->slot_bytes = slot_bytes;
    chunk->slots = (uint16_t)slots;
    chunk->used = (uint16_t)slots;
    chunk->colour = gc->front.colour;
    gc->chunks = chunk;
    gc->room_bytes -= cost;
    return pointer_to(gc_first_object(chunk));
}

/// Returns a list of free slots, which are the mutator's from now on, or NULL.
ALLOT_INLINE const void *take_slots(gc_state *gc, const gc_request *request)
{
    gc_chunk *const chunk = gc->sizes[request->size].open;
    if (chunk == NULL) {
        return gc->room_bytes >= request->cost ? open_chunk(gc, request) : NULL;
    }
    const void *const slots = chunk->free_slots;
    allot_gc_unlist(gc, chunk);
    if (chunk->colour != gc->front.colour) {
        chunk->marked = (uint16_t)(chunk->marked + chunk->slots - chunk->used);
    }
    chunk->used = chunk->slots;
    return slots;
}

/// Starts a cycle if the slots that are about to be taken leave too little room for their size.
ALLOT_INLINE void watch_room(gc_state *gc, const gc_request *request)
{
    if ((gc->sizes_in_use >> request->size & 1U) == 0) { // Each can leave a chunk part filled.
        gc->sizes_in_use |= 1U << request->size;
        gc->margin_bytes += gc->chunk_bytes;
    }
    const size_t room = gc->room_bytes + gc->sizes[request->size].free_bytes;
    if (gc->phase == GC_IDLE && room < gc->margin_bytes + request->cost) {
        allot_gc_start_cycle(gc);
    }
}

/// Earns the credit for `slot_bytes`, and spends it. Steps earn it during a cycle. After one, there
/// is a rest, and the next starts when that has been allocated: otherwise garbage would spread a
/// few live objects over all the memory, and leave no chunk for another size.
ALLOT_INLINE void pay_for_slot(gc_state *gc, size_t slot_bytes)
{
    ptrdiff_t *const credit = &gc->front.credit_bytes;
    while (*credit < (ptrdiff_t)slot_bytes) {
        // Inside a finaliser, the others that are due do not count as work.
        if (allot_gc_work(gc, gc->step_units) || gc->finalising != NULL) {
            *credit += (ptrdiff_t)gc->bytes_a_step;
        } else if (gc->rest_bytes != 0) {
            *credit = (ptrdiff_t)gc->rest_bytes;
            gc->rest_bytes = 0;
            return;
        } else {
            allot_gc_start_cycle(gc);
        }
    }
    *credit -= (ptrdiff_t)slot_bytes;
}

/// Returns a free slot, or NULL.
ALLOT_INLINE const void *find_slot(gc_state *gc, const gc_request *request)
{
    const void **const list = allot_collector_free_slots(&gc->front, request->size);
    allot_gc_enter(gc);
    if (gc->debug == NULL) {
        if (*list == NULL) {
            watch_room(gc, request);
        }
        pay_for_slot(gc, request->slot_bytes);
    }
    const void *const slot = *list != NULL ? *list : take_slots(gc, request);
    allot_gc_leave(gc);
    if (slot != NULL) {
        *list = *(const allot_collector_pointer *)slot;
    }
    return slot;
}

ALLOT_FUNCTION void *allot_gc_obtain(gc_state *gc, uint32_t type, size_t bytes)
{
    size_t padded_bytes = bytes;
    if (gc->debug != NULL) {
        if (!gc->debug->collect(gc)) {
            return NULL;
        }
        padded_bytes += 2U * GC_WORD_BYTES - GC_HEADER_BYTES; // For the seal, which is aligned.
    }
    const size_t slot_bytes = ALLOT_COLLECTOR_SLOT_BYTES(padded_bytes);
    const gc_request request = {
        .slot_bytes = slot_bytes,
        .size = gc_is_large(slot_bytes) ? GC_LARGE : gc_size_index(slot_bytes),
        .cost = allot_gc_chunk_cost(gc, slot_bytes),
    };
    bool may_stall = !gc->never_stalls;
    for (; bytes < gc->limit_bytes && request.cost <= gc->limit_bytes; may_stall = false) {
        const void *const slot = find_slot(gc, &request);
        if (slot != NULL) {
            return allot_collector_occupy(&gc->front, slot, type, slot_bytes);
        }
        if (!may_stall) {
            break;
        }
        gc->stalls++;
        allot_collector_collect(&gc->front);
    }
    gc->failures++;
    allot_on_out_of_memory(gc, bytes);
    return NULL;
}

ALLOT_FUNCTION void *allot_collector_alloc_slowly(allot_collector *collector, uint32_t type,
                                                  size_t bytes)
{
    if (type >= collector->type_count || bytes < collector->types[type].bytes) {
        allot_on_fault(ALLOT_FAULT_BAD_TYPE, collector, NULL);
        return NULL;
    }
    return allot_gc_obtain(gc_state_of(collector), type, bytes);
}
