/// The slab under guard. Its slots are one ward and its heap is another, with the heap's books.
/// Each slot is SLAB_SHELL_BYTES larger, and a request is routed as that much larger too, so it
/// goes to the same class as without guards. Without ALLOT_GUARDS none of this is defined or
/// called.
#ifndef ALLOT_SLAB_GUARDED_H
#define ALLOT_SLAB_GUARDED_H

#include "guard/ward.h"
#include "slab/supply.h"

/// A class's live slots, which its pages cannot tell from those in the quarantine. Under the books'
/// lock.
typedef struct slab_tally {
    uint32_t live;
    uint32_t peak;
    uint32_t most; ///< A row's count; UINT32_MAX in a growing slab.
} slab_tally;

ALLOT_INLINE guard_state *slab_guard_state(const allot_slab *slab)
{
    return guard_state_before(slab_state_of(slab));
}

/// The tallies follow the classes, and lie as far apart.
ALLOT_INLINE slab_tally *slab_tally_of(const allot_slab *slab, slab_class_id id)
{
    return pointer_to((uintptr_t)slab + id +
                      (size_t)slab_state_of(slab)->class_count * ALLOT_SLAB_CLASS_BYTES);
}

/// Zeroes the map and the state, and starts the guard_state between them.
void allot_slab_open_guards(allot_slab *slab, void *books, slab_ground ground, allot_heap *heap);

/// Once all classes are there. `rows` is NULL for a growing slab.
void allot_slab_open_tallies(allot_slab *slab, const allot_slab_row *rows);
void allot_slab_reset_tallies(allot_slab *slab);
allot_slab_usage allot_slab_guarded_usage(allot_slab *slab, slab_class_id id, uint32_t slots);

/// All the slots, with those of growing caches.
guard_ward allot_slab_ward(const allot_slab *slab);

/// The ward that has to answer for `block`. It takes a cache's object for a foreign pointer.
guard_ward allot_slab_home_of(allot_slab *slab, const void *block);

void *allot_slab_guarded_request(allot_slab *slab, void *block, size_t alignment, size_t bytes,
                                 allot_site site);
void allot_slab_guarded_free(allot_slab *slab, void *block, allot_site site);

// As in a guard_engine, for all the slots.

uintptr_t allot_slab_floor(allot_instance *self, uintptr_t address);
guard_grant allot_slab_blame(allot_instance *self, uintptr_t address);
bool allot_slab_walk_shells(allot_instance *self, allot_visitor *visit, void *context);
void allot_slab_walk_kept(allot_instance *self, allot_visitor *visit, void *context);
allot_check_status allot_slab_check_shells(allot_instance *self, allot_check_cursor *cursor,
                                           allot_visitor *visit, void *context);

#endif
