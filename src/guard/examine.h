/// What happened to a shell, judged from its bytes alone, so that a dump's reader can judge alike.
#ifndef ALLOT_GUARD_EXAMINE_H
#define ALLOT_GUARD_EXAMINE_H

#include "guard/shell.h"

/// Whatever damage has erased is 0.
typedef struct guard_finding {
    allot_fault fault; ///< NONE, OVERRUN, UNDERRUN or WRITE_AFTER_FREE.
    int32_t offset;    ///< From the block to the first damaged byte.
    uint32_t size;
    guard_site site;
    guard_tag tag;
    bool has_tag; ///< If not, an overrun may have gone on into the next block.
} guard_finding;

ALLOT_INLINE bool tag_suits_size(guard_tag tag, uint32_t size)
{
    return size_misfit(tag, size) == 0;
}

ALLOT_INLINE bool tag_suits_site(guard_tag tag, guard_site site)
{
    return site_misfit(tag, site) == 0;
}

ALLOT_INLINE unsigned char shell_byte(guard_shell shell, int32_t offset)
{
    return *(const unsigned char *)pointer_to(shell.block + (uintptr_t)(intptr_t)offset);
}

/// The first offset from `from` at which the byte is not `fill`, or `to`.
ALLOT_STEP int32_t first_unlike(guard_shell shell, int32_t from, int32_t to, uint32_t fill)
{
    while (from < to && shell_byte(shell, from) == fill) {
        from++;
    }
    return from;
}

/// Finds the size from the back: where the guard bytes begin, or later if the caller's own last
/// bytes look like them. If the front says just where they begin, it is the tag that is wrong.
ALLOT_INLINE bool recover_size(guard_shell shell, uint32_t *size)
{
    uint32_t least = shell.room;
    while (least > 0 && shell_byte(shell, (int32_t)least - 1) == ALLOT_FILL_GUARD) {
        least--;
    }
    if (least == size_in(shell)) {
        return false;
    }
    for (; has_room_for(shell, least); least++) {
        if (tag_suits_size(*tag_in(shell), least)) {
            *size = least;
            return true;
        }
    }
    return false;
}

/// The offset of the first damaged byte in the front of a shell whose size and tag are known, or 0.
ALLOT_INLINE int32_t first_damage_in_front(guard_shell shell, guard_finding known)
{
    const int32_t start = -(int32_t)(shell.block - shell.start);
    if (!tag_suits_site(known.tag, *site_in(shell))) {
        return start;
    }
    int32_t offset = first_unlike(shell, start + 4, -4, ALLOT_FILL_GUARD);
    const uint32_t size_word = known.size ^ GUARD_WORD;
    while (offset >= -4 && offset < 0 &&
           shell_byte(shell, offset) == ((const unsigned char *)&size_word)[offset + 4]) {
        offset++;
    }
    return offset;
}

/// For a shell whose tag tells nothing: the front is believed if its size could be right.
ALLOT_INLINE guard_finding examine_without_tag(guard_shell shell)
{
    const uint32_t size = size_in(shell);
    if (!has_room_for(shell, size)) {
        return (guard_finding){.fault = ALLOT_FAULT_UNDERRUN, .offset = -4};
    }
    return (guard_finding){
        .fault = ALLOT_FAULT_OVERRUN,
        .offset = first_unlike(shell, (int32_t)size, (int32_t)shell.room, ALLOT_FILL_GUARD),
        .size = size,
        .site = *site_in(shell),
    };
}

/// What an overrun leaves in the tag's place can pass one parity by chance.
ALLOT_INLINE bool tag_confirms(guard_shell shell, uint32_t size, guard_tag tag)
{
    return has_room_for(shell, size) && tag_suits_size(tag, size) &&
           (tag_suits_site(tag, *site_in(shell)) ||
            shell_byte(shell, (int32_t)shell.room - 1) == ALLOT_FILL_GUARD);
}

/// `is_held` says that the shell is in the quarantine, where its fill has to last too.
ALLOT_STEP guard_finding examine_shell(guard_shell shell, bool is_held)
{
    guard_finding found = {.size = size_in(shell), .tag = *tag_in(shell), .has_tag = true};
    if (tag_confirms(shell, found.size, found.tag) || recover_size(shell, &found.size)) {
        found.site = tag_suits_site(found.tag, *site_in(shell)) ? *site_in(shell) : 0U;
        found.offset = first_damage_in_front(shell, found);
        found.fault = ALLOT_FAULT_UNDERRUN;
        if (found.offset == 0) {
            const int32_t room = (int32_t)shell.room;
            found.offset = first_unlike(shell, (int32_t)found.size, room, ALLOT_FILL_GUARD);
            found.fault = found.offset != room ? ALLOT_FAULT_OVERRUN : ALLOT_FAULT_NONE;
        }
    } else {
        found = examine_without_tag(shell);
    }
    if (is_held && ALLOT_GUARD_FILLS && found.fault != ALLOT_FAULT_UNDERRUN) {
        const int32_t offset = first_unlike(shell, 0, (int32_t)found.size, ALLOT_FILL_FREED);
        if (offset != (int32_t)found.size) {
            found.fault = ALLOT_FAULT_WRITE_AFTER_FREE;
            found.offset = offset;
        }
    }
    if (found.fault == ALLOT_FAULT_NONE) {
        found.offset = 0;
    } else if (is_held) {
        found.fault = ALLOT_FAULT_WRITE_AFTER_FREE;
    }
    return found;
}

#endif
