/// Guides spare a search most of the words.
///
/// A word's guide is a byte that is at least the length of every free stretch that starts at one of
/// its units, counted up to 32. A section's guide is at least those of its 32 words. Freeing raises
/// guides, allocating makes those of its words exact, and a search lowers any that misled it. Four
/// guides share a machine word and are compared at once.
#ifndef ALLOT_BITMAP_GUIDES_H
#define ALLOT_BITMAP_GUIDES_H

#include "bitmap/layout.h"

#define BITMAP_EACH_GUIDE 0x01010101U

ALLOT_INLINE allot_word *bitmap_word_guides(const allot_bitmap *bitmap)
{
    return pointer_to((uintptr_t)bitmap + bitmap->word_guides);
}

ALLOT_INLINE allot_word *bitmap_section_guides(const allot_bitmap *bitmap)
{
    return pointer_to((uintptr_t)bitmap + bitmap->section_guides);
}

/// A wide machine stalls on reading a word of which it has just written a byte.
#define BITMAP_WRITES_BYTES (sizeof(uintptr_t) <= sizeof(uint32_t))

/// The first guide of each four is the low byte of their word.
ALLOT_INLINE uint32_t bitmap_guide_offset(uint32_t index)
{
    return is_little_endian() ? index : index ^ 3U;
}

ALLOT_INLINE uint32_t bitmap_guide_at(const allot_word *guides, uint32_t index)
{
    return ((const unsigned char *)guides)[bitmap_guide_offset(index)];
}

ALLOT_INLINE void bitmap_set_guide(allot_word *guides, uint32_t index, uint32_t length)
{
    if (BITMAP_WRITES_BYTES) {
        ((unsigned char *)guides)[bitmap_guide_offset(index)] = (unsigned char)length;
    } else {
        guides[index / 4U] ^= (bitmap_guide_at(guides, index) ^ length) << index % 4U * 8U;
    }
}

ALLOT_INLINE void bitmap_raise_guide(allot_word *guides, uint32_t index, uint32_t length)
{
    const uint32_t old = bitmap_guide_at(guides, index);
    bitmap_set_guide(guides, index, old > length ? old : length);
}

/// Tells the guides of a free stretch that starts at `unit`. `length` is under 128.
ALLOT_STEP void bitmap_advertise(allot_bitmap *bitmap, uint32_t unit, uint32_t length)
{
    bitmap_raise_guide(bitmap_word_guides(bitmap), unit / 32U, length);
    bitmap_raise_guide(bitmap_section_guides(bitmap), unit / BITMAP_SECTION_UNITS, length);
}

/// The top bit of each of four guides that is at least `length`.
ALLOT_INLINE uint32_t bitmap_promising(uint32_t guides, uint32_t length)
{
    return (guides + (0x80U - length) * BITMAP_EACH_GUIDE) & 0x80U * BITMAP_EACH_GUIDE;
}

/// The first guide that is at least `length`, from `index` up to about `limit`: all four of a
/// machine word are read. `index` is below `limit`. Returns `limit` or more if there is none.
ALLOT_INLINE uint32_t bitmap_find_guide(const allot_word *guides, uint32_t index, uint32_t limit,
                                        uint32_t length)
{
    uint32_t found = bitmap_promising(guides[index / 4U], length) & UINT32_MAX << index % 4U * 8U;
    for (index &= ~3U; found == 0; found = bitmap_promising(guides[index / 4U], length)) {
        index += 4U;
        if (index >= limit) {
            return limit;
        }
    }
    return index + trailing_zeros(found) / 8U;
}

/// The free units in a row from bit `position` of `word`, counted up to 32.
ALLOT_INLINE uint32_t bitmap_stretch(const bitmap_word *word, uint32_t position)
{
    const uint32_t used =
        ~(word->free_bits >> position | word[1].free_bits << 1 << (31U - position));
    return used == 0 ? 32U : trailing_zeros(used);
}

/// What the guide of `word` must at least be.
ALLOT_STEP uint32_t bitmap_longest_stretch(const bitmap_word *word)
{
    uint32_t longest = 0;
    // Adding its lowest bit carries through a row of set bits, and so clears it.
    for (uint32_t holes = word->free_bits; holes != 0; holes &= holes + (holes & (0U - holes))) {
        const uint32_t stretch = bitmap_stretch(word, trailing_zeros(holes));
        longest = stretch > longest ? stretch : longest;
    }
    return longest;
}

#endif
