#include "slab/scan.h"

#include "slab/verify.h"

enum {
    /// The most entries of the map that are read under the lock.
    SLAB_SCAN_ENTRIES = 16,
};

/// Whether SLAB_SCAN_ENTRIES from `stretch` on name no page, as in most of a roomy heap.
ALLOT_INLINE bool slab_entries_are_empty(const allot_slab *slab, uint32_t stretch)
{
    const allot_word *entry = slab_map_entry(slab, stretch + SLAB_SCAN_ENTRIES - 1U);
    const allot_word *const end = entry + SLAB_SCAN_ENTRIES;
    while (entry != end && (entry[0] | entry[1] | entry[2] | entry[3]) == 0) {
        entry += 4;
    }
    return entry == end;
}

ALLOT_FUNCTION slab_page *allot_slab_scan_on(const allot_slab *slab, slab_scan *scan)
{
    const uint32_t last = slab_state_of(slab)->stretch_count;
    const uint32_t limit = scan->stretch + SLAB_SCAN_ENTRIES;
    if (limit <= last && slab_entries_are_empty(slab, scan->stretch)) {
        scan->stretch = limit;
        return NULL;
    }
    while (scan->stretch < limit && scan->stretch <= last) {
        const uint32_t stretch = scan->stretch++;
        const allot_word *const entry = slab_map_entry(slab, stretch);
        // A page counts at its last entry.
        if (*entry == 0 || (stretch != last && *slab_map_entry(slab, stretch + 1U) == *entry)) {
            continue;
        }
        slab_page *const page = slab_at(slab, *entry);
        const bool is_in_place =
            slab_stretch_of(slab, page) == stretch && slab_is_grounded(slab, *entry, sizeof *page);
        if (is_in_place && slab_page_is_sound(slab, *entry)) {
            return page;
        }
        if (scan->damage == NULL) {
            scan->damage = is_in_place ? (const void *)page : entry;
        }
    }
    return NULL;
}

ALLOT_FUNCTION slab_page *allot_slab_next_page(const allot_slab *slab, slab_scan *scan,
                                               allot_lock_key *key)
{
    while (!slab_scan_has_ended(slab, scan)) {
        *key = slab_enter(slab);
        slab_page *const page = allot_slab_scan_on(slab, scan);
        if (page != NULL) {
            return page;
        }
        slab_leave(slab, *key);
    }
    return NULL;
}

ALLOT_FUNCTION slab_census allot_slab_take_census(const allot_slab *slab, slab_class_id id)
{
    slab_census census = {0};
    slab_scan scan = {0};
    allot_lock_key key;
    for (const slab_page *page; (page = allot_slab_next_page(slab, &scan, &key)) != NULL;) {
        if (id == 0 || page->class_id == id) {
            census.page_bytes += slab_all_slot_bytes(page) + slab_block_bytes(sizeof *page);
            census.slot_bytes += slab_all_slot_bytes(page);
            census.used_bytes += count_ones(page->used & page->open) * page->slot_bytes;
            census.open_bytes += count_ones(page->open) * page->slot_bytes;
        }
        slab_leave(slab, key);
    }
    census.met_damage = scan.damage != NULL;
    return census;
}
