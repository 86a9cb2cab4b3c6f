// Requests that may need more than one try, and resizing.
#include "guard/calls.h"

#if ALLOT_GUARDS

ALLOT_FUNCTION void allot_guard_abandon_try(guard_books *books, uint32_t owner, uint32_t bytes)
{
    const allot_lock_key key = allot_lock_enter(&books->lock);
    credit(books, owner, bytes);
    books->calls_under_way--;
    allot_lock_leave(&books->lock, key);
}

/// Counts the request towards an injected failure, and sets its outcome if it may not be tried.
ALLOT_APART void admit_request(guard_ward ward, guard_request *request)
{
    if (request->is_admitted) {
        return;
    }
    request->is_admitted = true;
    if (request->is_exempt) {
        return;
    }
    if (!has_account(request->owner)) {
        allot_guard_refuse_owner(ward, request->site);
        request->outcome = GUARD_FAULTED;
        return;
    }
    guard_books *const books = books_of_ward(ward);
    const allot_lock_key key = allot_lock_enter(&books->lock);
    if (books->requests_to_failure != 0 && --books->requests_to_failure == 0) {
        books->requests_to_failure = books->keeps_failing;
        books->injected_failures++;
        request->outcome = GUARD_DENIED;
    }
    allot_lock_leave(&books->lock, key);
}

/// One try at `request`, which leaves the quarantine alone. Sets the outcome.
ALLOT_APART void *try_ward(guard_ward ward, guard_request *request)
{
    guard_books *const books = books_of_ward(ward);
    if (!begin_try(books, request)) {
        request->outcome = GUARD_DENIED;
        return NULL;
    }
    const guard_grant grant =
        ward.engine->take(ward.self, request->alignment, shell_bytes_for(request));
    void *const block = finish_try(ward, books, grant, request);
    if (request->outcome == GUARD_FAULTED) {
        allot_guard_refuse_damage(ward, grant.start, request->site);
    }
    return block;
}

ALLOT_INLINE bool may_try(const guard_request *request)
{
    return request->outcome == GUARD_NO_ROOM;
}

ALLOT_FUNCTION void *allot_guard_serve(const guard_ward *wards, size_t count,
                                       guard_request *request)
{
    void *block = NULL;
    if (count != 0) {
        admit_request(wards[0], request);
    }
    for (size_t i = 0; i < count && may_try(request); i++) {
        block = try_ward(wards[i], request);
        // Tries follow 1, 4, 16 ... releases, so there are few. One follows even an empty batch,
        // since another caller may have been releasing.
        bool has_more = has_quarantine(wards[i]);
        for (uint32_t released = 0;
             released < ALLOT_QUARANTINE_BLOCKS && has_more && may_try(request);) {
            const uint32_t batch = released != 0 ? 3U * released : 1U;
            has_more = allot_guard_release(wards[i], batch, request->site);
            released += batch;
            block = try_ward(wards[i], request);
        }
    }
    return block;
}

/// What the engine can make of a block, without a second copy.
ALLOT_INLINE guard_grant regrant(guard_ward ward, guard_shell old, const guard_request *request)
{
    const size_t bytes = shell_bytes_for(request);
    if (padding_to(old.block, request->alignment) != 0) {
        return (guard_grant){.bytes = 0};
    }
    // Growing may slide the block, which keeps no more than the usual alignment.
    if (ward.engine->resize != NULL &&
        (bytes <= old.bytes || request->alignment <= ALLOT_ALIGNMENT)) {
        return ward.engine->resize(ward.self, old.start, bytes);
    }
    return (guard_grant){.start = old.start, .bytes = bytes <= old.bytes ? old.bytes : 0U};
}

ALLOT_APART void set_own_standing(guard_books *books, guard_shell shell, guard_standing standing)
{
    const allot_lock_key key = allot_lock_enter(&books->lock);
    *tag_in(shell) = tag_standing(*tag_in(shell), standing);
    allot_lock_leave(&books->lock, key);
}

ALLOT_APART void *resize_shell(guard_ward ward, guard_shell old, uint32_t old_size, guard_tag tag,
                               guard_request *request)
{
    guard_books *const books = books_of_ward(ward);
    if (!begin_try(books, request)) {
        request->outcome = GUARD_DENIED;
        return NULL;
    }
    // Out of sight meanwhile, so that no search amends a tag where the contents are sliding to.
    set_own_standing(books, old, GUARD_FREED);
    const guard_grant grant = regrant(ward, old, request);
    if (grant.bytes == 0) {
        set_own_standing(books, old, GUARD_LIVE);
        allot_guard_abandon_try(books, request->owner, (uint32_t)request->bytes);
        request->outcome = grant.fault != ALLOT_FAULT_NONE ? GUARD_FAULTED : GUARD_NO_ROOM;
        if (request->outcome == GUARD_FAULTED) {
            allot_guard_refuse_damage(ward, old.start, request->site);
        }
        return NULL;
    }
    guard_forget(state_of_ward(ward), old.block);
    sanitizer_reveal(pointer_to(grant.start), grant.bytes);
    if (ALLOT_GUARD_FILLS && request->bytes > old_size) {
        ALLOT_MEMSET(pointer_to(grant.start + GUARD_FRONT_BYTES + old_size), ALLOT_FILL_NEW,
                     request->bytes - old_size);
    }
    const guard_shell shell = dress_around(ward, grant, request);
    const uint32_t size = (uint32_t)request->bytes;
    const allot_lock_key key = allot_lock_enter(&books->lock);
    write_off(ward, books, old.bytes, old_size, tag);
    request->replaced_bytes = 0;
    complete_try(ward, books, shell, request);
    allot_lock_leave(&books->lock, key);
    // What a shrinking block gave up is not hidden: it may be another caller's by now.
    guard_hide(state_of_ward(ward), shell.start, shell.bytes);
    guard_show(state_of_ward(ward), shell.block, size, has_account(request->owner));
    sanitizer_reveal(pointer_to(shell.block), size < old_size ? size : old_size);
    return pointer_to(shell.block);
}

// A block moves whenever it can, so that a stale pointer to it is caught.
ALLOT_FUNCTION void *allot_guard_move(guard_ward home, void *block, const guard_ward *wards,
                                      size_t count, guard_request *request)
{
    guard_shell old;
    if (!allot_guard_verify(home, block, request->site, &old)) {
        request->outcome = GUARD_FAULTED;
        return NULL;
    }
    sanitizer_look_away();
    const uint32_t old_size = size_in(old);
    const guard_tag tag = peek_tag(old);
    sanitizer_look_again();
    request->replaced_bytes = owner_of(tag) == request->owner ? old_size : 0U;
    request->is_exempt |= request->bytes <= old_size && has_account(request->owner);
    admit_request(home, request);
    void *const moved = allot_guard_serve(wards, count, request);
    if (moved != NULL) {
        ALLOT_MEMCPY(moved, block, old_size < request->bytes ? old_size : request->bytes);
        allot_guard_free(home, block, request->site);
        return moved;
    }
    return may_try(request) ? resize_shell(home, old, old_size, tag, request) : NULL;
}

ALLOT_FUNCTION void *allot_guard_request(guard_ward ward, void *block, guard_request *request)
{
    void *const result = block != NULL ? allot_guard_move(ward, block, &ward, 1, request)
                                       : allot_guard_serve(&ward, 1, request);
    if (lacks_memory(request)) {
        ward.engine->refuse(ward.self, request->alignment, request->bytes);
    }
    return result;
}

#endif
