/// What a slab asks of its heap. All of it runs with the slab unlocked.
#ifndef ALLOT_SLAB_SUPPLY_H
#define ALLOT_SLAB_SUPPLY_H

#include "heap/guarded.h"
#include "slab/layout.h"

/// The memory in which a slab's pages lie.
typedef struct slab_ground {
    uintptr_t address;
    uint32_t bytes;
} slab_ground;

ALLOT_INLINE slab_ground slab_ground_of(const allot_slab *slab)
{
    const slab_state *const state = slab_state_of(slab);
    return (slab_ground){(uintptr_t)slab_at(slab, state->ground), state->ground_bytes};
}

/// The heap's largest region.
slab_ground allot_slab_choose_ground(allot_heap *heap);

/// A block of the heap within `ground`. NULL if there is none, which is not reported. In a heap
/// of several regions it may take a walk to find one.
void *allot_slab_borrow(allot_heap *heap, slab_ground ground, uint32_t alignment, uint32_t bytes);

/// With guards: as allot_slab_borrow, but in constant time, and it reports nothing at all.
void *allot_slab_borrow_at_once(allot_heap *heap, slab_ground ground, uint32_t bytes);

ALLOT_INLINE void slab_repay(allot_heap *heap, void *block)
{
    if (ALLOT_GUARDS) {
        allot_guard_free_intact(allot_heap_ward(heap), block, (allot_site){0});
    } else {
        allot_heap_free(heap, block);
    }
}

/// Serves a request from the heap, with the spare pages if need be, or reports that it cannot.
void *allot_slab_pass_to_heap(allot_slab *slab, size_t bytes);

/// Serves a request from a new page for its class or, failing that, passes it to the heap.
void *allot_slab_grow(allot_slab *slab, size_t bytes, slab_class_id id, uint32_t held_bytes);

#endif
