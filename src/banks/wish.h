/// A block that was asked for with a wish ends in a note of it, so that realloc can grant it again.
#ifndef ALLOT_BANKS_WISH_H
#define ALLOT_BANKS_WISH_H

#include "heap/layout.h"

#include <allot/banks.h>

_Static_assert((ALLOT_CACHE_LINE_BYTES & (ALLOT_CACHE_LINE_BYTES - 1)) == 0,
               "ALLOT_CACHE_LINE_BYTES is a power of two");

typedef struct wish_note {
    allot_word needs;
    allot_word prefers;
    allot_word seal; ///< Tells a note from the end of a block that has none.
} wish_note;

/// What to ask a heap for.
typedef struct bank_request {
    size_t alignment;
    size_t bytes;
} bank_request;

ALLOT_INLINE bool has_all(allot_ram ram, allot_ram wanted)
{
    return (ram & wanted) == wanted;
}

ALLOT_INLINE bool is_wish(allot_wish wish)
{
    return (wish.needs | wish.prefers) != 0;
}

ALLOT_INLINE bool may_serve(allot_ram ram, allot_wish wish)
{
    const allot_ram named = (wish.needs | wish.prefers) & ~ALLOT_RAM_RESERVED;
    return has_all(ram, wish.needs) && (!has_all(ram, ALLOT_RAM_RESERVED) || (ram & named) != 0);
}

/// The banks that have all that is preferred are tried in pass 0, and the others in pass 1.
ALLOT_INLINE bool serves_in_pass(allot_ram ram, allot_wish wish, int pass)
{
    return may_serve(ram, wish) && has_all(ram, wish.prefers) == (pass == 0);
}

/// What the caller's part of a block is aligned and rounded to.
ALLOT_INLINE size_t line_bytes_for(allot_wish wish)
{
    return has_all(wish.needs | wish.prefers, ALLOT_RAM_DMA) ? ALLOT_CACHE_LINE_BYTES : 1U;
}

ALLOT_INLINE bank_request request_for(allot_wish wish, size_t alignment, size_t bytes)
{
    const size_t line = line_bytes_for(wish);
    const bool has_note = is_wish(wish) && bytes <= ALLOT_HEAP_MAX_BYTES;
    const size_t least = bytes != 0 ? bytes : 1U;
    return (bank_request){
        .alignment = alignment > line ? alignment : line,
        .bytes = has_note ? least + padding_to(least, line) + sizeof(wish_note) : bytes,
    };
}

/// Where the note would be in a block of which the heap gives `usable_bytes`; NULL without room.
ALLOT_INLINE wish_note *note_in(const void *block, size_t usable_bytes)
{
    return usable_bytes > sizeof(wish_note)
               ? pointer_to((uintptr_t)block + usable_bytes - sizeof(wish_note))
               : NULL;
}

ALLOT_INLINE uint32_t seal_of(const wish_note *note)
{
    return (((uint32_t)(uintptr_t)note + note->needs) * HEADER_UNMIX + note->prefers) *
               HEADER_UNMIX +
           1U;
}

ALLOT_INLINE allot_wish read_wish(const void *block, size_t usable_bytes)
{
    const wish_note *const note = note_in(block, usable_bytes);
    return note != NULL && note->seal == seal_of(note)
               ? (allot_wish){.needs = note->needs, .prefers = note->prefers}
               : (allot_wish){.needs = ALLOT_RAM_ANY};
}

/// Notes `wish` in a block made for `request`. With no wish, spoils any note left by a former
/// block.
ALLOT_INLINE void write_wish(void *block, bank_request request, allot_wish wish)
{
    wish_note *const note = note_in(block, block_bytes_for(request.bytes) - HEADER_BYTES);
    if (note != NULL && is_wish(wish)) {
        note->needs = wish.needs;
        note->prefers = wish.prefers;
        note->seal = seal_of(note);
    } else if (note != NULL && note->seal == seal_of(note)) {
        note->seal = ~note->seal;
    }
}

#endif
