/// The paths that nearly every call takes. They touch a bin and a mark, and never the block.
#ifndef ALLOT_LOCAL_QUICK_H
#define ALLOT_LOCAL_QUICK_H

#include "local/layout.h"
#include "slab/slots.h"

/// The number of the slot that starts at `block`, which is near `chunk`: `slots` or more if none.
ALLOT_INLINE uint32_t local_slot_number(const local_chunk *chunk, const void *block)
{
    return slab_slot_number(chunk->inverse, (uint32_t)((uintptr_t)block - chunk->first));
}

ALLOT_INLINE bool local_has_cached(const local_bin *bin)
{
    return bin->top != bin->bottom;
}

ALLOT_INLINE void *local_pop(local_bin *bin)
{
    const local_entry entry = *--bin->top;
    *entry.mark = LOCAL_MARK_LIVE;
    return entry.slot;
}

ALLOT_INLINE void local_push(local_bin *bin, void *slot, local_mark *mark)
{
    local_entry *const top = bin->top;
    top->slot = slot;
    top->mark = mark;
    bin->top = top + 1;
    *mark = LOCAL_MARK_FREE;
}

ALLOT_INLINE uint32_t local_slot_bit(uint32_t number)
{
    return 1U << number % LOCAL_ROW_SLOTS;
}

/// The mark of `block`, if that is a live slot of `chunk`. Otherwise NULL.
ALLOT_INLINE local_mark *local_live_mark(const local_chunk *chunk, const void *block)
{
    const size_t number = local_slot_number(chunk, block);
    local_mark *const marks = local_marks_of(chunk);
    return ALLOT_LIKELY(number < chunk->slots && marks[number] == LOCAL_MARK_LIVE) ? marks + number
                                                                                   : NULL;
}

/// Whether a block of `chunk` holds `bytes`, and would not waste so much that it had better move.
ALLOT_INLINE bool local_can_keep(const local_chunk *chunk, size_t bytes)
{
    const size_t usable = local_usable_bytes(chunk);
    const size_t tolerated = chunk->slots != 0 ? usable / 2U : usable / 8U;
    return bytes <= usable && usable - bytes <= tolerated + LOCAL_STEP_BYTES;
}

/// Frees a live slot into the cache of its owner's bin, unless that is full.
ALLOT_INLINE bool local_try_cache(local_bin *bin, void *slot, local_mark *mark)
{
    if (ALLOT_UNLIKELY(bin->top == bin->limit)) {
        return false;
    }
    local_push(bin, slot, mark);
    return true;
}

/// Frees the live slot with this number into another local's outbox, if that has its row open.
ALLOT_INLINE bool local_try_outbox(local_bin *bin, size_t number, local_mark *mark)
{
    if (ALLOT_UNLIKELY(bin->outgoing_row != mark - number % LOCAL_ROW_SLOTS)) {
        return false;
    }
    bin->outgoing_slots |= local_slot_bit((uint32_t)number);
    *mark = LOCAL_MARK_FREE;
    return true;
}

/// Frees `block`, if it is a live slot of `chunk` and a cache or an outbox can simply take it.
/// Otherwise changes nothing. A local of all zeros declines every block.
ALLOT_INLINE bool local_free_quickly(allot_local *local, const local_chunk *chunk, void *block)
{
    local_mark *const mark = local_live_mark(chunk, block);
    if (ALLOT_UNLIKELY(mark == NULL)) {
        return false;
    }
    local_bin *const bin = local_bin_at(local, chunk->bin_offset);
    return ALLOT_LIKELY(local_owner_of(chunk) == local)
               ? local_try_cache(bin, block, mark)
               : local_try_outbox(bin, (size_t)(mark - local_marks_of(chunk)), mark);
}

#endif
