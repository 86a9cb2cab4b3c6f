/// Going through a slab's pages, for what is worked out on request and not counted by each call.
#ifndef ALLOT_SLAB_SCAN_H
#define ALLOT_SLAB_SCAN_H

#include "slab/layout.h"

/// How far a scan has come. Starts as all zero.
typedef struct slab_scan {
    uint32_t stretch;
    const void *damage; ///< The first page or entry of the map that was not sound, or NULL.
} slab_scan;

ALLOT_INLINE bool slab_scan_has_ended(const allot_slab *slab, const slab_scan *scan)
{
    return scan->stretch > slab_state_of(slab)->stretch_count;
}

/// Reads a few more entries of the map, up to the next sound page, and returns that or NULL. Under
/// the lock.
slab_page *allot_slab_scan_on(const allot_slab *slab, slab_scan *scan);

/// Finds the next sound page by address, and returns it with the lock held. Returns NULL, unlocked,
/// after the last. Each page that stays throughout is found exactly once.
slab_page *allot_slab_next_page(const allot_slab *slab, slab_scan *scan, allot_lock_key *key);

/// Sums over pages.
typedef struct slab_census {
    uint32_t page_bytes;
    uint32_t slot_bytes;
    uint32_t used_bytes;
    uint32_t open_bytes;
    bool met_damage; ///< A page was left out.
} slab_census;

/// Of the class `id`, or with 0 of all.
slab_census allot_slab_take_census(const allot_slab *slab, slab_class_id id);

/// A visitor, and what has come of it so far.
typedef struct slab_visit {
    allot_slab *slab;
    allot_visitor *visitor;
    void *context;
    const void *stopped_at; ///< The block at which it asked to stop, or NULL.
    bool met_damage;
#if ALLOT_GUARDS
    bool shows_shells; ///< And not slots as their callers know them.
#endif
} slab_visit;

/// Releases the lock, then shows the slots of `page` as they were, in order of address.
void allot_slab_show_page(slab_visit *visit, const slab_page *page, allot_lock_key key);

/// Shows a block of a growing slab's heap or, if it is a page, its slots. Takes a slab_visit.
bool allot_slab_show_heap_block(const allot_block *block, void *context);

/// Shows the slots of the class `id`, or with 0 of all.
void allot_slab_visit_pages(slab_visit *visit, slab_class_id id);

/// Whether the class `id` and the ends of its lists are sound.
bool allot_slab_check_class(const allot_slab *slab, slab_class_id id);

#endif
