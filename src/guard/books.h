/// Charging and crediting blocks, and deciding which requests may be served.
#ifndef ALLOT_GUARD_BOOKS_H
#define ALLOT_GUARD_BOOKS_H

#include "guard/ward.h"

ALLOT_INLINE bool has_account(uint32_t owner)
{
    return owner < ALLOT_OWNERS;
}

ALLOT_INLINE guard_account *account_for(guard_books *books, uint32_t owner)
{
    return settled(&books->accounts[owner]);
}

/// Under the lock.
ALLOT_INLINE void note_change(guard_books *books)
{
    if (ALLOT_PORT_LOCKS) {
        books->changes++;
    }
}

/// Under the lock.
ALLOT_INLINE bool passes_quota(const guard_account *account, size_t bytes, uint32_t replaced_bytes)
{
    return account->live_bytes - replaced_bytes + bytes > account->quota_bytes;
}

/// Under the lock.
ALLOT_INLINE void charge(guard_account *account, uint32_t bytes)
{
    account->live_blocks++;
    account->live_bytes += bytes;
}

/// Under the lock.
ALLOT_INLINE void credit(guard_books *books, uint32_t owner, uint32_t bytes)
{
    if (ALLOT_LIKELY(has_account(owner))) {
        guard_account *const account = account_for(books, owner);
        account->live_blocks--;
        account->live_bytes -= bytes;
    }
}

ALLOT_INLINE void raise_peak(uint32_t *peak, uint32_t bytes)
{
    if (ALLOT_UNLIKELY(bytes > *peak)) {
        *peak = bytes;
    }
}

/// Begins a try at `request`, unless it is denied or has yet to be admitted. The owner is charged
/// at once, so that two callers cannot pass its quota together.
ALLOT_INLINE bool begin_try(guard_books *books, const guard_request *request)
{
    const allot_lock_key key = allot_lock_enter(&books->lock);
    bool is_allowed = request->is_admitted || (ALLOT_LIKELY(has_account(request->owner)) &&
                                               ALLOT_LIKELY(books->requests_to_failure == 0));
    is_allowed = is_allowed && ALLOT_LIKELY(request->bytes < GUARD_MAX_BYTES);
    if (is_allowed && has_account(request->owner)) {
        guard_account *const account = account_for(books, request->owner);
        is_allowed = request->is_exempt ||
                     ALLOT_LIKELY(!passes_quota(account, request->bytes, request->replaced_bytes));
        if (is_allowed) {
            charge(account, (uint32_t)request->bytes);
        }
    }
    if (is_allowed) {
        books->calls_under_way++;
        note_change(books);
    }
    allot_lock_leave(&books->lock, key);
    return is_allowed;
}

/// Ends a try that found no block. Apart, so that the caller keeps nothing in store for it.
void allot_guard_abandon_try(guard_books *books, uint32_t owner, uint32_t bytes);

/// Under the lock.
ALLOT_INLINE void tell_engine(guard_ward ward, uint32_t shell_bytes, int32_t change)
{
    if (ward.engine->count != NULL) {
        ward.engine->count(ward.self, shell_bytes, change);
    }
}

/// Under the lock. Ends a try whose shell is dressed but for its tag, which a checkpoint cannot
/// overtake here.
ALLOT_INLINE void complete_try(guard_ward ward, guard_books *books, guard_shell shell,
                               guard_request *request)
{
    guard_state *const state = state_of_ward(ward);
    *tag_in(shell) = tag_for(pack_site(state, request->site), (uint32_t)request->bytes,
                             request->owner, books->checkpoint);
    if (has_account(request->owner)) {
        guard_account *const account = account_for(books, request->owner);
        raise_peak(&account->peak_bytes, account->live_bytes - request->replaced_bytes);
    }
    state->used_bytes += shell.bytes + ward.engine->header_bytes;
    raise_peak(&state->peak_used_bytes, state->used_bytes);
    tell_engine(ward, shell.bytes, 1);
    books->calls_under_way--;
    request->outcome = GUARD_SERVED;
}

/// Under the lock. Takes a live block off the books.
ALLOT_INLINE void write_off(guard_ward ward, guard_books *books, uint32_t shell_bytes,
                            uint32_t size, guard_tag tag)
{
    credit(books, owner_of(tag), size);
    state_of_ward(ward)->used_bytes -= shell_bytes + ward.engine->header_bytes;
    tell_engine(ward, shell_bytes, -1);
    note_change(books);
}

#endif
