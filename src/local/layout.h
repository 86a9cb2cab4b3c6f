/// How thread-local memory is laid out. docs/local.md gives the reasons.
///
///     chunk of slots:  | header | books | a mark for each slot | vacancies | slot 0 | slot 1 | ...
///     large block:     | header | the caller's bytes ...
///     local:           | state | bins | the bins' caches |
///
/// Each starts and ends on a cache line, and so does a chunk's first slot.
///
/// A slot's mark says whether the program has it. If not, the slot is in one of four places:
///
///     vacant:   a bit in its chunk's vacancies
///     cached:   an entry on the stack of its owner's bin
///     outgoing: a bit in the outbox of the local that freed it
///     pending:  a bit in a request on its owner's pending list
///
/// The parent's memory is cut into stretches. For the last byte of each, a map names the chunk that
/// holds it. No chunk is shorter than a stretch, so a block's chunk is named by its own stretch or
/// by the one before, and chunks need no alignment.
#ifndef ALLOT_LOCAL_LAYOUT_H
#define ALLOT_LOCAL_LAYOUT_H

#include "base/bits.h"
#include "base/record.h"
#include "base/shared.h"

#include <allot/local.h>

#define LOCAL_GROUP_MAGIC STAMP_MAGIC('A', 'l', 'L', 'g')
#define LOCAL_MAGIC STAMP_MAGIC('A', 'l', 'L', 'c')

enum {
    LOCAL_FORMAT_VERSION = 1,
    LOCAL_LINE_BYTES = ALLOT_ROUND_UP(ALLOT_CACHE_LINE_BYTES, ALLOT_ALIGNMENT),
    /// The least slot has room for a local_request.
    LOCAL_STEP_BYTES = ALLOT_ROUND_UP(16, ALLOT_ALIGNMENT),
    /// Slots are counted in rows, each a word of bits. One more word says which rows have any.
    LOCAL_ROW_SLOTS = 32,
    LOCAL_MOST_SLOTS = LOCAL_ROW_SLOTS * 32,
    /// What a bin's cache shrinks to while its class is only freed.
    LOCAL_LEAST_DEPTH = 4,
};

/// A byte, so that any thread can set one without a read-modify-write.
typedef uint8_t local_mark;

enum {
    LOCAL_MARK_FREE,
    LOCAL_MARK_LIVE,
};

/// What every free reads. Only `owner` changes, when a chunk is adopted.
typedef struct ALLOT_MAY_ALIAS local_chunk {
    uint32_t seal;    ///< First, so that an overrun from below spoils it before all else.
    uint32_t inverse; ///< Of slot_bytes: see slab_inverse_of.
    shared_word owner;
    uintptr_t first; ///< The address of slot 0, or of the large block.
    size_t bytes;    ///< With the header.
    uintptr_t home;  ///< The parent's note of where the chunk came from.
    uint32_t slot_bytes;
    uint16_t slots; ///< 0 for a large block.
    union {
        uint16_t bin_offset; ///< From any local to its bin for these slots.
        local_mark large_mark;
    };
} local_chunk;

enum {
    LOCAL_HEADER_BYTES = ALLOT_ROUND_UP(sizeof(local_chunk), LOCAL_LINE_BYTES)
};

/// The part of a chunk of slots that needs access to its owner: see access.h.
typedef struct ALLOT_MAY_ALIAS local_books {
    local_chunk *next; ///< In the ring of its bin's chunks that have a vacancy.
    local_chunk *previous;
    uint32_t vacant_rows;
    uint32_t vacant_slots;
} local_books;

/// Freed slots of one row, or a large block, on their way to the owner. It lies in the first.
typedef struct ALLOT_MAY_ALIAS local_request {
    struct local_request *next;
    uint32_t slots; ///< 0 for a large block.
    uint32_t seal;
} local_request;

typedef struct local_class {
    uint32_t inverse;
    uint32_t slot_bytes;
    uint16_t least_slots; ///< In a chunk.
    uint16_t first_slots;
    uint16_t most_slots;
    uint8_t depth; ///< Of a bin's cache.
    uint8_t batch; ///< The most slots that one call moves between the cache and the chunks.
} local_class;

typedef struct ALLOT_MAY_ALIAS local_entry {
    void *slot;
    local_mark *mark;
} local_entry;

/// What a local has for one class.
typedef struct ALLOT_MAY_ALIAS local_bin {
    local_entry *top; ///< Of the cache: just above its last entry.
    local_entry *bottom;
    local_entry *limit;
    /// The outbox: freed slots of one row of another local's chunk.
    const local_mark *outgoing_row;
    local_chunk *outgoing_chunk;
    // The ring, the kept chunks and the count need access.
    local_chunk *ring;
    local_chunk *kept;    ///< Empty chunks, linked by their books.
    uint16_t chunk_count; ///< Wraps, which only makes the next few chunks small.
    uint16_t class_number;
    uint32_t outgoing_slots;
} local_bin;

typedef enum local_tenancy {
    LOCAL_ATTENDED,
    LOCAL_NEGLECTED, ///< Others have had to drain its list since its thread last did.
    LOCAL_DEPARTED,
} local_tenancy;

/// A local is never freed before its group, so that any thread may post to it at any time.
struct ALLOT_MAY_ALIAS allot_local {
    allocator_stamp stamp;
    allot_local_group *group;
    allot_local *next; ///< In the group's list, which only grows.
    size_t quota_bytes;
    allot_local *rover; ///< Where it looks first for a chunk to adopt.
    uint32_t refills;
    shared_word held_bytes;
    shared_word peak_held_bytes;
    shared_word is_inside;
    shared_word is_visited;
    // These two need access.
    shared_word spare_bytes;   ///< Its chunks of slots, less the slots that are not vacant.
    local_request *draining;   ///< What is left of the pending list that was taken last.
    shared_word stashed_bytes; ///< Free large blocks that the parent keeps for its thread.

    // What other threads write has a line to itself.
    _Alignas(LOCAL_LINE_BYTES) shared_word pending;
    shared_word backlog; ///< The weight of the requests that are yet to be drained.
    shared_word tenancy;
    shared_word is_claimed;
    allot_lock lock;
};

/// What the parent chooses for its group.
typedef struct local_shape {
    uint32_t stretch_bytes; ///< A power of two.
    /// A stretch, or a power of two more. Slots beyond a stretch are wide: see classes.c.
    uint32_t largest_slot;
    uint32_t fineness;          ///< Classes for each doubling; a power of two.
    uint32_t first_chunk_bytes; ///< Of slots, for a class that has none.
    uint32_t most_chunk_bytes;
    uint32_t most_wide_slots;     ///< In a chunk, if most_chunk_bytes allows fewer.
    uint32_t most_slot_alignment; ///< A power of two, and at least a line.
    uint32_t cache_bytes;         ///< For each bin.
    uint32_t most_depth;
    uint32_t most_batch;
    uint32_t drain_budget; ///< Requests for each call. More than a batch, so that backlogs shrink.
    /// A request weighs 1, and 1 more for each 2 to this power of bytes.
    uint32_t weight_shift;
    uint32_t most_backlog;  ///< Beyond this weight, other threads drain a list for its owner.
    uint32_t most_kept_kib; ///< Empty chunks that all locals together may keep, besides spares.
    bool visits_sleepers;   ///< If not, they do so only for one that has left.
    bool gathers_posts;     ///< Whether locals use their outboxes.
    bool parent_never_waits;
} local_shape;

struct ALLOT_MAY_ALIAS allot_local_group {
    allocator_stamp stamp;
    local_shape shape;
    uint32_t class_count;
    size_t local_bytes;
    local_class *classes;
    uint16_t *routes; ///< The bin offset for each number of steps, up to the largest slot.
    shared_word locals;
    shared_word departed_count;
    shared_word kept_bytes;
    allot_lock lock;
};

ALLOT_INLINE size_t local_in_lines(size_t bytes)
{
    return bytes + padding_to(bytes, LOCAL_LINE_BYTES);
}

/// What a chunk needs besides, to align its first block.
ALLOT_INLINE size_t local_slack_for(size_t alignment)
{
    return alignment > LOCAL_LINE_BYTES ? alignment - LOCAL_LINE_BYTES : 0U;
}

/// If not, the request is for a large block.
ALLOT_INLINE bool local_is_for_a_slot(const local_shape *shape, size_t alignment, size_t bytes)
{
    const size_t most_alignment =
        bytes <= shape->stretch_bytes ? shape->most_slot_alignment : LOCAL_LINE_BYTES;
    return bytes <= shape->largest_slot && alignment <= most_alignment;
}

/// `bytes` is at most the largest slot.
ALLOT_INLINE size_t local_steps(size_t bytes)
{
    return ((uint32_t)bytes + LOCAL_STEP_BYTES - 1U) / LOCAL_STEP_BYTES;
}

ALLOT_INLINE const local_class *local_class_of(const allot_local *local, const local_bin *bin)
{
    return &local->group->classes[bin->class_number];
}

ALLOT_INLINE local_bin *local_bin_at(const allot_local *local, size_t offset)
{
    return pointer_to((uintptr_t)local + offset);
}

ALLOT_INLINE local_bin *local_bin_numbered(const allot_local *local, uint32_t number)
{
    return local_bin_at(local, sizeof *local) + number;
}

ALLOT_INLINE allot_local *local_first_of(allot_local_group *group)
{
    return pointer_to(shared_load(&group->lock, &group->locals));
}

ALLOT_INLINE allot_local *local_owner_of(const local_chunk *chunk)
{
    return pointer_to(shared_peek(&chunk->owner));
}

ALLOT_INLINE local_books *local_books_of(const local_chunk *chunk)
{
    return pointer_to((uintptr_t)chunk + LOCAL_HEADER_BYTES);
}

ALLOT_INLINE local_mark *local_marks_of(const local_chunk *chunk)
{
    return (local_mark *)(local_books_of(chunk) + 1);
}

ALLOT_INLINE uint32_t local_row_count(uint32_t slots)
{
    return (slots + LOCAL_ROW_SLOTS - 1U) / LOCAL_ROW_SLOTS;
}

/// From a chunk of `slots` to its vacancies.
ALLOT_INLINE uint32_t local_vacancies_offset(uint32_t slots)
{
    return LOCAL_HEADER_BYTES + (uint32_t)sizeof(local_books) + ((slots + 3U) & ~3U);
}

ALLOT_INLINE allot_word *local_vacancies_of(const local_chunk *chunk)
{
    return pointer_to((uintptr_t)chunk + local_vacancies_offset(chunk->slots));
}

ALLOT_INLINE void *local_slot_at(const local_chunk *chunk, uint32_t number)
{
    return pointer_to(chunk->first + (uint32_t)(number * chunk->slot_bytes));
}

ALLOT_INLINE size_t local_usable_bytes(const local_chunk *chunk)
{
    return chunk->slots != 0 ? chunk->slot_bytes : (uintptr_t)chunk + chunk->bytes - chunk->first;
}

/// Depends on every bit of the low half of `value`.
ALLOT_INLINE uint32_t local_seal_of(uintptr_t value)
{
    return ((uint32_t)value + LOCAL_MAGIC) * 0x9E3779B1U;
}

ALLOT_INLINE bool local_is_sealed(const local_chunk *chunk)
{
    return chunk->seal == local_seal_of((uintptr_t)chunk);
}

/// The only chunk that can hold `block`, or NULL. `entry` is the map's for the block's stretch. No
/// other chunk is read, since its owner might be returning it.
ALLOT_INLINE local_chunk *local_chunk_by_map(const shared_word *entry, const void *block)
{
    const uintptr_t own = shared_peek(entry);
    const uintptr_t before = shared_peek(entry - 1);
    // A branch here would be hard to predict, and compilers do not reliably avoid one.
    const uintptr_t if_own = 0U - (uintptr_t)(own - 1U < (uintptr_t)block);
    return pointer_to(before ^ ((own ^ before) & if_own));
}

#endif
