/// How a slab lies in memory. docs/slab.md gives the reasons.
///
///                           v the handle
///     books:  | map | state | routes | classes |       then, in a fixed slab, its pages
///
///                                              v the page's place
///     page:   | ... | slot 3 | slot 2 | slot 1 | header |
///
/// A route leads from a size to its class. A class allocates from its current page, and lists the
/// others that have a free slot. A full page is on no list.
///
/// Pages lie in the slab's ground, which is cut into stretches. For the first byte of each, the map
/// names the page whose reach holds it. A page reaches down from its place by its own size, which
/// is at least a stretch. So a slot's page is named by the slot's stretch or by the next, and pages
/// need no alignment.
///
/// With guards each slot is a shell, and every size here is a shell's: see guarded.h.
#ifndef ALLOT_SLAB_LAYOUT_H
#define ALLOT_SLAB_LAYOUT_H

#include "base/bits.h"
#include "base/lock.h"
#include "base/record.h"

#include <allot/slab.h>

#define SLAB_MAGIC STAMP_MAGIC('A', 'l', 'S', 'b')

enum {
    SLAB_FORMAT_VERSION = 1,
    SLAB_HEADER_BYTES = ALLOT_SLAB_HEADER_BYTES,
    SLAB_SHELL_BYTES = ALLOT_SLAB_SHELL_BYTES,
    SLAB_LARGEST_SLOT = ALLOT_GUARDS ? UINT16_MAX : ALLOT_SLAB_MAX_SLOT_BYTES,
    /// See slab_inverse_of.
    SLAB_INVERSE_SHIFT = 15,
    SLAB_RECIPROCAL_SHIFT = 16,
};

/// A place in or near the slab: on a 32-bit machine its address, and on a wider one its distance
/// from 2 GiB below the handle. Places compare as addresses do, and 0 is none.
typedef uint32_t slab_ref;

/// A class's signed distance from the handle.
typedef uint32_t slab_class_id;

typedef uint16_t ALLOT_MAY_ALIAS slab_half;

// A page's `used` has a bit for each slot, slot 1 first, between these two. A free has more to do
// only if it leaves SLAB_ATTACHED or less.
#define SLAB_ATTACHED 0x80000000U ///< The page is its class's current one, or on its list.
#define SLAB_KEPT 1U              ///< It stays when it is empty.

/// The inverse in a cache's pages, by which allot_slab_free finds no slot there.
#define SLAB_NO_INVERSE UINT32_MAX

/// A ring of pages, closed by their class. Each link is the place of another slab_links.
typedef struct slab_links {
    allot_word next;
    allot_word previous;
} slab_links;

typedef struct slab_page {
    allot_word class_id; ///< First, so that an overrun from slot 1 spoils it before all else.
    slab_half slot_bytes;
    slab_half slots;
    allot_word inverse;
    allot_word used;
    /// The slots that may be handed out. A fixed slab opens one only when all that are open are in
    /// use, which records a row's peak at no cost to other calls. Elsewhere all are open.
    allot_word open;
    slab_links links;
} slab_page;

/// The word after the header is the heap's in a growing slab.
typedef struct slab_fixed_page {
    slab_page page;
    allot_word next_closed;
} slab_fixed_page;

typedef struct slab_class {
    allot_word current; ///< A page or else the class itself, whose first word is then not its id.
    slab_links pages;
    allot_word inverse;
    slab_half slot_bytes;
    slab_half reciprocal; ///< Just under 2^SLAB_RECIPROCAL_SHIFT / slot_bytes.
    union {
        allot_word held_bytes;   ///< Growing: the slots of all its pages.
        allot_word first_closed; ///< Fixed: a page that has a slot to open, or 0.
    };
} slab_class;

typedef struct slab_state {
    allocator_stamp stamp;
    failure_record failures; ///< Unused if there is a heap.
    allot_lock lock;
    wide_value heap;
    uint32_t own_bytes; ///< The memory of a fixed slab; 0 in a growing one.
    slab_ref ground;
    uint32_t ground_bytes;
    uint32_t class_count;
    uint32_t first_page_bytes; ///< What a growing class with no page asks for.
    uint32_t oldest_spare;
    allot_word spares[ALLOT_SLAB_SPARE_PAGES]; ///< The pages that were last seen to empty, or 0.
    uint32_t largest_slot;
    uint32_t first_stretch;
    uint32_t stretch_count;
} slab_state;

ALLOT_INLINE slab_state *slab_state_of(const allot_slab *slab)
{
    return (slab_state *)pointer_to((uintptr_t)slab) - 1;
}

ALLOT_INLINE allot_lock_key slab_enter(const allot_slab *slab)
{
    return allot_lock_enter(&slab_state_of(slab)->lock);
}

ALLOT_INLINE void slab_leave(const allot_slab *slab, allot_lock_key key)
{
    allot_lock_leave(&slab_state_of(slab)->lock, key);
}

ALLOT_INLINE allot_heap *slab_heap(const allot_slab *slab)
{
    return pointer_to(narrow(slab_state_of(slab)->heap));
}

ALLOT_INLINE bool slab_is_fixed(const allot_slab *slab)
{
    return slab_state_of(slab)->own_bytes != 0;
}

/// What a slab_ref counts from.
ALLOT_INLINE uintptr_t slab_zero(const allot_slab *slab)
{
    return sizeof(uintptr_t) == sizeof(slab_ref) ? 0U : (uintptr_t)slab - 0x80000000U;
}

ALLOT_INLINE slab_ref slab_ref_to(const allot_slab *slab, const void *pointer)
{
    return (slab_ref)((uintptr_t)pointer - slab_zero(slab));
}

ALLOT_INLINE void *slab_at(const allot_slab *slab, slab_ref ref)
{
    return pointer_to(slab_zero(slab) + ref);
}

ALLOT_INLINE slab_class *slab_class_of(const allot_slab *slab, slab_class_id id)
{
    return pointer_to((uintptr_t)slab + (uintptr_t)(intptr_t)(int32_t)id);
}

ALLOT_INLINE slab_class_id slab_class_numbered(const allot_slab *slab, uint32_t index)
{
    return ALLOT_SLAB_ROUTE_BYTES(slab_state_of(slab)->largest_slot) +
           index * ALLOT_SLAB_CLASS_BYTES;
}

/// The id of the class for `bytes`, which is at most largest_slot.
ALLOT_INLINE slab_half *slab_route(const allot_slab *slab, size_t bytes)
{
    slab_half *const routes = pointer_to((uintptr_t)slab);
    return routes + (bytes + ALLOT_SLAB_STEP_BYTES - 1U) / ALLOT_SLAB_STEP_BYTES;
}

/// The lowest page reaches below the ground by up to the size of a header.
ALLOT_INLINE uint32_t slab_first_stretch(slab_ref ground)
{
    return (ground - SLAB_HEADER_BYTES) / ALLOT_SLAB_STRETCH_BYTES;
}

ALLOT_INLINE uint32_t slab_stretch_count(uint32_t ground_bytes)
{
    return ALLOT_SLAB_MAP_BYTES(ground_bytes) / (uint32_t)sizeof(allot_word) - 1U;
}

/// The number of the stretch that holds `pointer`: stretch_count or more if none does.
ALLOT_INLINE uintptr_t slab_stretch_of(const allot_slab *slab, const void *pointer)
{
    return ((uintptr_t)pointer - slab_zero(slab)) / ALLOT_SLAB_STRETCH_BYTES -
           slab_state_of(slab)->first_stretch;
}

/// The map runs down from the state and any guards, and has one entry more than there are
/// stretches.
ALLOT_INLINE allot_word *slab_map_entry(const allot_slab *slab, uintptr_t stretch)
{
    allot_word *const shifted = pointer_to((uintptr_t)slab - stretch * sizeof(allot_word));
    return shifted - (sizeof(slab_state) + ALLOT_GUARD_STATE_BYTES) / sizeof(allot_word) - 1;
}

/// Where the books begin.
ALLOT_INLINE void *slab_books(const allot_slab *slab)
{
    return slab_map_entry(slab, slab_state_of(slab)->stretch_count);
}

/// What the heap counts as used for a block of `bytes`.
ALLOT_INLINE uint32_t slab_block_bytes(uint32_t bytes)
{
    return (uint32_t)ALLOT_SLAB_SLOT_BYTES(bytes + sizeof(allot_word) + ALLOT_GUARD_FRONT_BYTES +
                                           ALLOT_GUARD_BACK_BYTES);
}

ALLOT_INLINE uint32_t slab_books_bytes(uint32_t class_count, uint32_t largest_slot,
                                       uint32_t ground_bytes)
{
    return (uint32_t)ALLOT_SLAB_BOOKS_BYTES(class_count, largest_slot - SLAB_SHELL_BYTES,
                                            ground_bytes);
}

/// The only page that can have a slot around `pointer`, or 0. It lies above `pointer`.
ALLOT_INLINE slab_ref slab_page_near(const allot_slab *slab, const void *pointer)
{
    const uintptr_t stretch = slab_stretch_of(slab, pointer);
    if (ALLOT_UNLIKELY(stretch >= slab_state_of(slab)->stretch_count)) {
        return 0;
    }
    const allot_word *const entry = slab_map_entry(slab, stretch);
    const slab_ref own = entry[0];
    if (sizeof(uintptr_t) > sizeof(slab_ref)) {
        // With registers to spare, loading both saves a branch that is hard to predict.
        const slab_ref next = opaque(entry[-1]);
        return opaque(slab_ref_to(slab, pointer) < own ? own : next);
    }
    return opaque(slab_ref_to(slab, pointer) < own ? own : entry[-1]);
}

ALLOT_INLINE uint32_t slab_slot_bit(uint32_t number)
{
    return SLAB_ATTACHED >> number;
}

/// The bits of slots 1 to `slots`.
ALLOT_INLINE uint32_t slab_slot_bits(uint32_t slots)
{
    return SLAB_ATTACHED - slab_slot_bit(slots);
}

ALLOT_INLINE void *slab_slot_at(const slab_page *page, uint32_t number)
{
    return pointer_to((uintptr_t)page - (uint32_t)(number * page->slot_bytes));
}

ALLOT_INLINE uint32_t slab_all_slot_bytes(const slab_page *page)
{
    return (uint32_t)page->slots * page->slot_bytes;
}

/// How far down a page reaches.
ALLOT_INLINE uint32_t slab_page_reach(const slab_page *page)
{
    const uint32_t bytes = slab_all_slot_bytes(page) + SLAB_HEADER_BYTES;
    return bytes > ALLOT_SLAB_STRETCH_BYTES ? bytes : ALLOT_SLAB_STRETCH_BYTES;
}

/// A page's lowest slot, which is where its block of the heap starts.
ALLOT_INLINE void *slab_page_start(const slab_page *page)
{
    return slab_slot_at(page, page->slots);
}

/// How far `pointer` lies below a page that is near it.
ALLOT_INLINE uint32_t slab_depth(const slab_page *page, const void *pointer)
{
    return (uint32_t)((uintptr_t)page - (uintptr_t)pointer);
}

ALLOT_INLINE bool slab_page_holds(const slab_page *page, uint32_t depth)
{
    return depth <= slab_all_slot_bytes(page);
}

#endif
