/// Allocating and freeing under guard. Inline, so that an allocator can have a copy in which the
/// calls to its engine are direct; the functions of ward.h serve all the others.
#ifndef ALLOT_GUARD_CALLS_H
#define ALLOT_GUARD_CALLS_H

#include "guard/books.h"
#include "guard/report.h"

// The ways out of the inline paths. They take a ward in pieces, which need no stack frame.

void allot_guard_free_slowly(allot_instance *self, void *block, allot_site site,
                             const guard_engine *engine);

/// Reports a block that was written to while it waited in `cell`, and gives it to the engine.
void allot_guard_release_written(allot_instance *self, guard_cell cell, allot_site site,
                                 const guard_engine *engine);

ALLOT_INLINE size_t shell_bytes_for(const guard_request *request)
{
    return request->bytes + GUARD_ADDED_BYTES + (request->note != NULL ? sizeof(guard_note) : 0U);
}

/// Writes all of a new shell but the caller's bytes and the tag.
ALLOT_INLINE guard_shell dress_for(guard_ward ward, guard_grant grant, const guard_request *request)
{
    const guard_shell shell = new_shell(grant.start, grant.bytes, request->note != NULL);
    dress_shell(shell, (uint32_t)request->bytes, pack_site(state_of_ward(ward), request->site));
    if (request->note != NULL) {
        guard_note *const note = pointer_to((uintptr_t)(tag_in(shell) + 1));
        note->words[0] = request->note->words[0];
        note->words[1] = request->note->words[1];
        note->mark = GUARD_NOTE_MARK;
    }
    return shell;
}

/// As dress_for, but the caller's bytes stay as they are.
ALLOT_INLINE guard_shell dress_around(guard_ward ward, guard_grant grant,
                                      const guard_request *request)
{
    const uint32_t size = (uint32_t)request->bytes;
    allot_word *const border = border_in(new_shell(grant.start, grant.bytes, false), size);
    const uint32_t kept = border_word(size, sanitizer_vouch_for(*border));
    const guard_shell shell = dress_for(ward, grant, request);
    *border = kept;
    return shell;
}

/// Ends a try that begin_try allowed, with what the engine granted. Sets the outcome.
ALLOT_INLINE void *finish_try(guard_ward ward, guard_books *books, guard_grant grant,
                              guard_request *request)
{
    if (ALLOT_UNLIKELY(grant.bytes == 0)) {
        request->outcome = grant.fault != ALLOT_FAULT_NONE ? GUARD_FAULTED : GUARD_NO_ROOM;
        allot_guard_abandon_try(books, request->owner, (uint32_t)request->bytes);
        return NULL;
    }
    sanitizer_look_away();
    const guard_shell shell = request->keeps_contents ? dress_around(ward, grant, request)
                                                      : dress_for(ward, grant, request);
    if (!request->keeps_contents) {
        fill_block(shell, (uint32_t)request->bytes, GUARD_NEW_WORD);
    }
    sanitizer_look_again();
    const allot_lock_key key = allot_lock_enter(&books->lock);
    complete_try(ward, books, shell, request);
    allot_lock_leave(&books->lock, key);
    guard_hide(state_of_ward(ward), shell.start, shell.bytes);
    guard_show(state_of_ward(ward), shell.block, request->bytes, has_account(request->owner));
    if (request->keeps_contents) {
        sanitizer_reveal(pointer_to(shell.block), request->bytes);
    }
    return pointer_to(shell.block);
}

/// Whether a request at ALLOT_ALIGNMENT with nothing unusual about it was served at once, as
/// `*block`. If not, nothing has been counted or reported.
ALLOT_INLINE bool serves_at_once(guard_ward ward, size_t bytes, allot_site site, void **block)
{
    if (ALLOT_FOR_SIZE) {
        return false;
    }
    guard_request request = request_by_caller(ALLOT_ALIGNMENT, bytes, site);
    guard_books *const books = books_of_ward(ward);
    if (ALLOT_UNLIKELY(!begin_try(books, &request))) {
        return false;
    }
    *block = finish_try(
        ward, books,
        ward.engine->take_at_once(ward.self, ALLOT_ALIGNMENT, shell_bytes_for(&request)), &request);
    return request.outcome == GUARD_SERVED;
}

ALLOT_INLINE bool is_live_shell(guard_shell shell)
{
    sanitizer_look_away();
    const guard_tag tag = peek_tag(shell);
    const bool is_live = ALLOT_LIKELY(standing_of(tag) != GUARD_FREED) &&
                         ALLOT_LIKELY(guards_hold(shell, size_in(shell), tag));
    sanitizer_look_again();
    return is_live;
}

ALLOT_INLINE void give_to_engine(guard_ward ward, guard_shell shell, allot_site site)
{
    if (ALLOT_UNLIKELY(ward.engine->give(ward.self, shell.start) != ALLOT_FAULT_NONE)) {
        allot_guard_refuse_damage(ward, shell.start, site);
    }
}

/// Gives the engine the block that was in `cell`. One that has been written to is reported first.
ALLOT_STEP void release_cell(guard_ward ward, guard_cell cell, allot_site site)
{
    const guard_shell shell = shell_in_cell(ward, cell);
    sanitizer_look_away();
    const uint32_t size = size_in(shell);
    const bool is_untouched =
        ALLOT_LIKELY(has_room_for(shell, size)) && block_is_filled(shell, size, GUARD_FREED_WORD);
    if (ALLOT_LIKELY(is_untouched)) {
        write_epitaph(shell, cell.freed_at, owner_of(*tag_in(shell)));
    }
    sanitizer_look_again();
    if (ALLOT_UNLIKELY(!is_untouched)) {
        allot_guard_release_written(ward.self, cell, site, ward.engine);
    } else {
        give_to_engine(ward, shell, site);
    }
}

/// The number of the cell that is `steps` on in the ring, for less than a whole turn.
ALLOT_INLINE uint32_t cell_after(uint32_t number, uint32_t steps)
{
    const uint32_t sum = number + steps;
    if (is_power_of_two(ALLOT_QUARANTINE_BLOCKS)) {
        return sum % ALLOT_QUARANTINE_BLOCKS;
    }
    return sum < ALLOT_QUARANTINE_BLOCKS ? sum : sum - ALLOT_QUARANTINE_BLOCKS;
}

/// Under the lock. Puts `cell` in the quarantine, and returns the one that has to leave, if any.
ALLOT_INLINE guard_cell swap_into_quarantine(guard_state *state, guard_cell cell)
{
    guard_cell *const place = settled(&state->quarantine[state->next_cell]);
    state->next_cell = cell_after(state->next_cell, 1);
    const guard_cell oldest = *place;
    *place = cell;
    if (ALLOT_UNLIKELY(oldest.room == 0)) {
        state->held++;
    }
    return oldest;
}

typedef enum guard_parting {
    GUARD_FILL_AND_HOLD,
    GUARD_LEAVE_INTACT,
} guard_parting;

/// Frees the block of a shell that has been found live.
ALLOT_STEP void retire_shell(guard_ward ward, guard_shell shell, guard_parting parting,
                             allot_site site)
{
    guard_books *const books = books_of_ward(ward);
    guard_forget(state_of_ward(ward), shell.block);
    guard_hide(state_of_ward(ward), shell.start, shell.bytes);
    sanitizer_look_away();
    const uint32_t size = size_in(shell);
    if (parting == GUARD_FILL_AND_HOLD) {
        fill_block(shell, size, GUARD_FREED_WORD);
    }
    sanitizer_look_again();
    guard_cell cell = {.start = (uint32_t)(shell.start - (uintptr_t)ward.self),
                       .room = shell.room,
                       .freed_at = pack_site(state_of_ward(ward), site)};

    const allot_lock_key key = allot_lock_enter(&books->lock);
    const guard_tag tag = *tag_in(shell);
    if (ALLOT_PORT_LOCKS && ALLOT_UNLIKELY(standing_of(tag) == GUARD_FREED)) {
        // Two callers are freeing it at once.
        allot_lock_leave(&books->lock, key);
        allot_guard_refuse_block(ward, pointer_to(shell.block), site);
        return;
    }
    *tag_in(shell) = tag_standing(tag, GUARD_FREED);
    write_off(ward, books, shell.bytes, size, tag);
    if (parting == GUARD_FILL_AND_HOLD && has_quarantine(ward) &&
        ALLOT_LIKELY(has_account(owner_of(tag)))) {
        cell = swap_into_quarantine(state_of_ward(ward), cell);
    }
    allot_lock_leave(&books->lock, key);

    if (parting == GUARD_LEAVE_INTACT) {
        give_to_engine(ward, shell, site);
    } else if (has_quarantine(ward) && ALLOT_LIKELY(cell.room != 0)) {
        release_cell(ward, cell, site);
    }
}

/// As is_live_shell, but only for a block of the program's that no search has marked.
ALLOT_INLINE bool is_plain_shell(guard_shell shell)
{
    sanitizer_look_away();
    const guard_tag tag = peek_tag(shell);
    const bool is_plain = ALLOT_LIKELY(standing_of(tag) == GUARD_LIVE) &&
                          ALLOT_LIKELY(has_account(owner_of(tag))) &&
                          ALLOT_LIKELY(guards_hold(shell, size_in(shell), tag));
    sanitizer_look_again();
    return is_plain;
}

/// As allot_guard_free, which it leaves whatever is unusual to, a shell with a note included.
/// `found` is the engine's block for `block`, if that was quick to find.
ALLOT_INLINE void guarded_free(guard_ward ward, void *block, guard_grant found, allot_site site)
{
    const guard_shell shell = new_shell(found.start, found.bytes, false);
    if (!ALLOT_FOR_SIZE && ALLOT_LIKELY(found.bytes >= GUARD_ADDED_BYTES) &&
        ALLOT_LIKELY(is_plain_shell(shell))) {
        retire_shell(ward, shell, GUARD_FILL_AND_HOLD, site);
    } else {
        allot_guard_free_slowly(ward.self, block, site, ward.engine);
    }
}

#endif
