/// How guards lie in memory. They make a shell of each block that an engine gives out:
///
///     | site | guard ... | size | the caller's bytes | guard, padding ... | tag | note? |
///     ^ start                   ^ block
///
/// The front has 8 bytes, or the alignment if that is more. The size is stored so that its high
/// bytes are guard bytes too. Either end can tell the size when the other is lost, and the site is
/// in front because overruns are commoner than underruns. Nothing in a shell depends on its
/// address.
///
/// Each guarded allocator has a guard_state, which ends where its own state begins. Every field is
/// a 32-bit word, so guards too are laid out alike on every machine.
///
///     pool:   | block_bytes | guard_state | state | groups | padding | shells |
///     slab:   | map | guard_state | state | routes | classes | tallies |
///     arena:  | guard_state | state | shells and gaps, as in arena/shells.h |
///
/// A pool's first_block and stride, and a slab's slot sizes and routes, are those of shells. Their
/// shells have no header. A growing slab's books and pages, and a growing cache's state, are blocks
/// of GUARD_OWNER_ALLOT in its heap. A cache uses its slab's guard_state, but not the quarantine.
#ifndef ALLOT_GUARD_LAYOUT_H
#define ALLOT_GUARD_LAYOUT_H

#include "base/bits.h"
#include "base/lock.h"
#include "base/record.h"

#include <allot/guard.h>

#define GUARD_MAGIC STAMP_MAGIC('A', 'l', 'G', 'd')

#define GUARD_WORD (ALLOT_FILL_GUARD * 0x01010101U)
#define GUARD_NEW_WORD (ALLOT_FILL_NEW * 0x01010101U)
#define GUARD_FREED_WORD (ALLOT_FILL_FREED * 0x01010101U)

/// Ends a shell that has a note. No tag is this, since no owner has that number.
#define GUARD_NOTE_MARK 0x4E6F74F4U

enum {
    GUARD_FORMAT_VERSION = 1,
    GUARD_FRONT_BYTES = ALLOT_ROUND_UP(8, ALLOT_ALIGNMENT),
    GUARD_LEAST_BYTES = 4, ///< After the caller's.
    GUARD_TAG_BYTES = 4,
    GUARD_ADDED_BYTES = GUARD_FRONT_BYTES + GUARD_LEAST_BYTES + GUARD_TAG_BYTES,
    /// Above any engine's limit, and low enough that nothing added to it can wrap.
    GUARD_MAX_BYTES = 1 << 30,
};

/// A call site in one word: on a 32-bit machine its address, and on a wider one its signed distance
/// from the state's site_base. 0 if it is unknown or out of reach.
typedef uint32_t guard_site;

typedef enum guard_standing {
    GUARD_LIVE,
    GUARD_UNREACHED, ///< Live, and a leak search has yet to find a pointer to it.
    GUARD_READ,      ///< Live, and a leak search has read it or is about to.
    GUARD_FREED,
} guard_standing;

/// From the low bits up: the standing (2 bits), the owner (6), the low byte of the checkpoint's
/// number, the parity of the site's bytes, and a parity that covers the size and the rest of the
/// tag.
typedef uint32_t guard_tag;

/// The owner of what one allocator takes from another for itself. It has no account, counts as no
/// request, skips the quarantine and is no leak.
#define GUARD_OWNER_ALLOT 63U

/// Two words that an allocator may keep with a block, beyond its guards.
typedef struct guard_note {
    allot_word words[2];
    allot_word mark;
} guard_note;

typedef struct guard_account {
    uint32_t live_blocks;
    uint32_t live_bytes;
    uint32_t peak_bytes;
    uint32_t quota_bytes; ///< UINT32_MAX for none.
} guard_account;

/// An allot_report, for a dump.
typedef struct guard_record {
    uint32_t fault;
    wide_value block;
    uint32_t bytes;
    int32_t offset;
    uint32_t owner;
    guard_site allocated_at;
    guard_site freed_at;
    guard_site found_at;
} guard_record;

/// What allocators share if one is built on the other, as a slab and its heap or a set of banks do.
typedef struct guard_books {
    allot_lock lock;          ///< Also for the guard_state of each allocator that uses these books.
    uint32_t calls_under_way; ///< While there are any, a shell may be only half made.
    uint32_t changes;         ///< Counted only where there is a lock.
    uint32_t checkpoint;
    uint32_t requests_to_failure; ///< 0 if none is to fail.
    uint32_t keeps_failing;
    uint32_t injected_failures;
    guard_account accounts[ALLOT_OWNERS];
} guard_books;

/// A place in the quarantine.
typedef struct guard_cell {
    uint32_t start; ///< The shell's signed distance from the allocator's handle.
    uint32_t room;  ///< From its block to its tag. 0 if the cell is empty.
    guard_site freed_at;
} guard_cell;

/// Its last word says how long it is, so that a reader can find its start.
typedef struct guard_state {
    allocator_stamp stamp; ///< `self` is the address of this struct.
    wide_value books;      ///< `own_books`, or another state's.
    uint32_t used_bytes;   ///< The engine's blocks that are live, with their headers.
    uint32_t peak_used_bytes;
    uint32_t next_cell; ///< For the next freed block. The `held` before it are in use.
    uint32_t held;
    uint32_t watching; ///< What a sanitizer may be told: see watch.h.
    wide_value site_base;
    guard_record last_report;
    guard_books own_books;
    guard_cell quarantine[ALLOT_QUARANTINE_BLOCKS];
    /// The last is ALLOT_OWNERS plus 256 times ALLOT_QUARANTINE_BLOCKS.
    uint32_t shape[1 + ALLOT_QUARANTINE_BLOCKS % 2];
} guard_state;

_Static_assert(!ALLOT_GUARDS || sizeof(guard_state) == ALLOT_GUARD_STATE_BYTES,
               "config.h states the size");

/// `pointer`, which a core with few registers then keeps in one, and does not work out again.
ALLOT_INLINE void *settled(void *pointer)
{
    return sizeof pointer == sizeof(uint32_t) ? pointer_to(opaque((uint32_t)(uintptr_t)pointer))
                                              : pointer;
}

ALLOT_INLINE guard_books *books_of(const guard_state *state)
{
    return pointer_to(narrow(state->books));
}

/// The guards of the allocator whose own state begins at `own_state`.
ALLOT_INLINE guard_state *guard_state_before(const void *own_state)
{
    return (guard_state *)pointer_to((uintptr_t)own_state) - 1;
}

ALLOT_INLINE guard_site pack_site(const guard_state *state, allot_site site)
{
    if (sizeof(uintptr_t) == sizeof(guard_site)) {
        return (guard_site)site.address;
    }
    const uintptr_t distance = site.address - narrow(state->site_base);
    return site.address != 0 && (uintptr_t)(intptr_t)(int32_t)distance == distance
               ? (guard_site)distance
               : 0U;
}

ALLOT_INLINE allot_site unpack_site(const guard_state *state, guard_site site)
{
    const uintptr_t distance = (uintptr_t)(intptr_t)(int32_t)site;
    return (allot_site){.address = site != 0 ? narrow(state->site_base) + distance : 0U};
}

#endif
