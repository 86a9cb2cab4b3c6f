/// Making and reading one shell. Nothing here locks, or looks beyond the shell.
#ifndef ALLOT_GUARD_SHELL_H
#define ALLOT_GUARD_SHELL_H

#include "guard/layout.h"

typedef struct guard_shell {
    uintptr_t start;
    uintptr_t block;
    uint32_t bytes; ///< All that the engine gave: a multiple of 4.
    uint32_t room;  ///< From `block` to the tag.
} guard_shell;

ALLOT_INLINE allot_word *word_at(uintptr_t address)
{
    return pointer_to(address);
}

ALLOT_INLINE guard_shell new_shell(uintptr_t start, uint32_t bytes, bool has_note)
{
    const uint32_t note_bytes = has_note ? (uint32_t)sizeof(guard_note) : 0U;
    return (guard_shell){.start = start,
                         .block = start + GUARD_FRONT_BYTES,
                         .bytes = bytes,
                         .room = bytes - GUARD_FRONT_BYTES - GUARD_TAG_BYTES - note_bytes};
}

/// The shell in an engine's block, which has at least GUARD_ADDED_BYTES.
ALLOT_INLINE guard_shell shell_at(uintptr_t start, uint32_t bytes)
{
    return new_shell(start, bytes,
                     ALLOT_UNLIKELY(*word_at(start + bytes - 4U) == GUARD_NOTE_MARK) &&
                         bytes >= GUARD_ADDED_BYTES + sizeof(guard_note));
}

/// As shell_at, for a block that another caller may be freeing.
ALLOT_PEEKING guard_shell peek_shell_at(uintptr_t start, uint32_t bytes)
{
    sanitizer_look_away();
    const guard_shell shell = shell_at(start, bytes);
    sanitizer_look_again();
    return shell;
}

/// Whether a block of an engine's walk has a shell.
ALLOT_INLINE bool is_shell(const allot_block *block)
{
    return block->used && block->usable_bytes >= GUARD_ADDED_BYTES;
}

ALLOT_INLINE guard_shell shell_shown(const allot_block *block)
{
    return peek_shell_at((uintptr_t)block->address, (uint32_t)block->usable_bytes);
}

ALLOT_INLINE allot_word *site_in(guard_shell shell)
{
    return word_at(shell.start);
}

ALLOT_INLINE allot_word *size_word_in(guard_shell shell)
{
    return word_at(shell.block - 4U);
}

ALLOT_INLINE uint32_t size_in(guard_shell shell)
{
    return *size_word_in(shell) ^ GUARD_WORD;
}

ALLOT_INLINE allot_word *tag_in(guard_shell shell)
{
    return word_at(shell.block + shell.room);
}

/// Without the lock. A search may be amending a live block's tag, in one store, and either value
/// suits the shell.
ALLOT_PEEKING guard_tag peek_tag(guard_shell shell)
{
    return *tag_in(shell);
}

/// NULL if it has none.
ALLOT_INLINE guard_note *note_in_shell(guard_shell shell)
{
    const uintptr_t after_tag = (uintptr_t)(tag_in(shell) + 1);
    return after_tag != shell.start + shell.bytes ? pointer_to(after_tag) : NULL;
}

/// The parity of `bits` in the low byte, which any change to one of its bytes changes.
ALLOT_INLINE uint32_t folded(uint32_t bits)
{
    bits ^= bits >> 16;
    return bits ^ bits >> 8;
}

/// In the top byte.
ALLOT_INLINE uint32_t parity_of(uint32_t bits)
{
    return folded(bits) << 24;
}

ALLOT_INLINE guard_tag tag_for(guard_site site, uint32_t size, uint32_t owner, uint32_t checkpoint)
{
    const uint32_t noted = opaque((checkpoint & 0xFFU) | folded(site) << 8) & 0xFFFFU;
    const uint32_t fields = owner << 2 | noted << 8;
    return fields | parity_of(fields ^ size);
}

ALLOT_INLINE guard_standing standing_of(guard_tag tag)
{
    return (guard_standing)(tag & 3U);
}

ALLOT_INLINE uint32_t owner_of(guard_tag tag)
{
    return tag >> 2 & 63U;
}

ALLOT_INLINE allot_owner public_owner(guard_tag tag)
{
    return (allot_owner){.number = (uint8_t)(owner_of(tag) < ALLOT_OWNERS ? owner_of(tag) : 0U)};
}

ALLOT_INLINE uint32_t checkpoint_of(guard_tag tag)
{
    return tag >> 8 & 0xFFU;
}

/// `tag` with the bits of `change` flipped, and its parity kept.
ALLOT_INLINE guard_tag tag_flipped(guard_tag tag, uint32_t change)
{
    return tag ^ change ^ parity_of(change);
}

ALLOT_INLINE guard_tag tag_standing(guard_tag tag, guard_standing standing)
{
    return tag ^ ((tag & 3U) ^ (uint32_t)standing) * 0x01000001U;
}

/// 0 if the tag suits the size.
ALLOT_INLINE uint32_t size_misfit(guard_tag tag, uint32_t size)
{
    return parity_of(tag ^ size);
}

/// 0 if the tag suits the site.
ALLOT_INLINE uint32_t site_misfit(guard_tag tag, guard_site site)
{
    return parity_of(site ^ (tag & 0x00FF0000U));
}

ALLOT_INLINE bool has_room_for(guard_shell shell, uint32_t size)
{
    return size <= shell.room - GUARD_LEAST_BYTES;
}

/// The bits of a word that lie from byte `offset % 4` on.
ALLOT_INLINE uint32_t bits_from(uint32_t offset)
{
    const uint32_t shift = offset % 4U * 8U;
    return is_little_endian() ? UINT32_MAX << shift : UINT32_MAX >> shift;
}

// A pass over words takes 1, 2 and 4 as its length's low bits say, and then loops over 8 at a time,
// or over 2 when optimising for size.

/// Volatile, or the stores become a slower pair, or memset, which goes a byte at a time in some.
ALLOT_INLINE uintptr_t fill_pair(uintptr_t at, uint32_t pattern)
{
    volatile allot_word *const words = word_at(at);
    words[0] = pattern;
    words[1] = pattern;
    return at + 8U;
}

ALLOT_INLINE uintptr_t fill_four(uintptr_t at, uint32_t pattern)
{
    return fill_pair(fill_pair(at, pattern), pattern);
}

ALLOT_INLINE void fill_words(uintptr_t from, uintptr_t to, uint32_t pattern)
{
    const uintptr_t bytes = to - from;
    if ((bytes & 4U) != 0) {
        *word_at(from) = pattern;
        from += 4U;
    }
    if (!ALLOT_FOR_SIZE && (bytes & 8U) != 0) {
        from = fill_pair(from, pattern);
    }
    if (!ALLOT_FOR_SIZE && (bytes & 16U) != 0) {
        from = fill_four(from, pattern);
    }
    while (from != to) {
        from = ALLOT_FOR_SIZE ? fill_pair(from, pattern)
                              : fill_four(fill_four(from, pattern), pattern);
    }
}

/// `changed`, and the bits in which two words differ from `pattern`.
ALLOT_INLINE uint32_t pair_changes(uintptr_t at, uint32_t pattern, uint32_t changed)
{
    return opaque(changed | (word_at(at)[0] ^ pattern) | (word_at(at)[1] ^ pattern));
}

ALLOT_INLINE uint32_t four_changes(uintptr_t at, uint32_t pattern, uint32_t changed)
{
    return pair_changes(at + 8U, pattern, pair_changes(at, pattern, changed));
}

ALLOT_INLINE bool words_are(uintptr_t from, uintptr_t to, uint32_t pattern)
{
    const uintptr_t bytes = to - from;
    uint32_t changed = 0;
    if ((bytes & 4U) != 0) {
        changed = *word_at(from) ^ pattern;
        from += 4U;
    }
    if (!ALLOT_FOR_SIZE && (bytes & 8U) != 0) {
        changed = pair_changes(from, pattern, changed);
        from += 8U;
    }
    if (!ALLOT_FOR_SIZE && (bytes & 16U) != 0) {
        changed = four_changes(from, pattern, changed);
        from += 16U;
    }
    for (; from != to; from += ALLOT_FOR_SIZE ? 8U : 32U) {
        changed = ALLOT_FOR_SIZE
                      ? pair_changes(from, pattern, changed)
                      : four_changes(from + 16U, pattern, four_changes(from, pattern, changed));
    }
    return changed == 0;
}

/// The word that holds the first guard byte after `size` bytes, and perhaps the caller's last.
ALLOT_INLINE allot_word *border_in(guard_shell shell, uint32_t size)
{
    return word_at(shell.block + (size & ~3U));
}

/// The border word, with the caller's bytes as in `pattern`.
ALLOT_INLINE uint32_t border_word(uint32_t size, uint32_t pattern)
{
    return pattern ^ ((pattern ^ GUARD_WORD) & bits_from(size));
}

/// Fills the caller's bytes.
ALLOT_INLINE void fill_block(guard_shell shell, uint32_t size, uint32_t pattern)
{
    if (ALLOT_GUARD_FILLS) {
        allot_word *const border = border_in(shell, size);
        fill_words(shell.block, (uintptr_t)border, pattern);
        *border = border_word(size, pattern);
    }
}

ALLOT_INLINE bool block_is_filled(guard_shell shell, uint32_t size, uint32_t pattern)
{
    const allot_word *const border = border_in(shell, size);
    return !ALLOT_GUARD_FILLS || (words_are(shell.block, (uintptr_t)border, pattern) &&
                                  *border == border_word(size, pattern));
}

/// Writes the front and the guard bytes, which spill into the caller's bytes of the border word.
ALLOT_INLINE void dress_shell(guard_shell shell, uint32_t size, guard_site site)
{
    *site_in(shell) = site;
    fill_words(shell.start + 4U, shell.block - 4U, GUARD_WORD);
    *size_word_in(shell) = size ^ GUARD_WORD;
    allot_word *const border = border_in(shell, size);
    *border = GUARD_WORD;
    tag_in(shell)[-1] = GUARD_WORD;
    for (allot_word *word = tag_in(shell) - 2; ALLOT_UNLIKELY(word > border); word--) {
        *word = opaque(GUARD_WORD);
    }
}

/// `size` must fit.
ALLOT_INLINE bool back_guard_holds(guard_shell shell, uint32_t size)
{
    const allot_word *const border = border_in(shell, size);
    const uint32_t callers_bits = size % 4U * 8U;
    uint32_t changed = *border ^ GUARD_WORD;
    changed = is_little_endian() ? changed >> callers_bits : changed << callers_bits;
    const allot_word *word = tag_in(shell) - 1;
    for (; word != border; word--) {
        changed |= *word ^ GUARD_WORD;
    }
    return sanitizer_vouch_for(changed) == 0;
}

/// Whether the site, the size and the tag vouch for each other. Takes constant time.
ALLOT_INLINE bool label_holds(guard_shell shell, uint32_t size, guard_tag tag)
{
    return ALLOT_LIKELY(has_room_for(shell, size)) &&
           ALLOT_LIKELY((size_misfit(tag, size) | site_misfit(tag, *site_in(shell))) == 0);
}

ALLOT_INLINE bool guards_hold(guard_shell shell, uint32_t size, guard_tag tag)
{
    return label_holds(shell, size, tag) && back_guard_holds(shell, size) &&
           words_are(shell.start + 4U, shell.block - 4U, GUARD_WORD);
}

/// A shell's label, as one look found it.
typedef struct guard_glance {
    guard_site site;
    uint32_t size;
    guard_tag tag;
    bool holds;
} guard_glance;

/// For a block that another caller may be making or freeing.
ALLOT_PEEKING guard_glance glance_at(guard_shell shell)
{
    sanitizer_look_away();
    guard_glance seen = {.site = *site_in(shell), .size = size_in(shell), .tag = *tag_in(shell)};
    seen.holds = label_holds(shell, seen.size, seen.tag);
    sanitizer_look_again();
    return seen;
}

ALLOT_INLINE bool is_seen_live(guard_glance seen)
{
    return seen.holds && standing_of(seen.tag) != GUARD_FREED;
}

/// A shell that leaves the quarantine keeps its front, and in its block's first two words says who
/// freed it and whose it was, for as long as the engine has no other use for them.
ALLOT_INLINE uint32_t epitaph_seal(uintptr_t start, uintptr_t block, guard_site freed_at)
{
    return *word_at(start) ^ *word_at(block - 4U) ^ freed_at;
}

ALLOT_INLINE void write_epitaph(guard_shell shell, guard_site freed_at, uint32_t owner)
{
    const uint32_t seal = epitaph_seal(shell.start, shell.block, freed_at);
    if (ALLOT_LIKELY(shell.room >= 8U)) {
        word_at(shell.block)[0] = freed_at;
        word_at(shell.block)[1] = seal ^ owner;
    }
}

#endif
