#include "guard/books.h"
#include "guard/report.h"

#include <allot/owners.h>

#if ALLOT_GUARDS

/// The books that have an account for `owner`, or NULL.
ALLOT_APART guard_books *books_with(allot_allocator allocator, allot_owner owner, allot_site site)
{
    guard_ward ward;
    if (!ward_numbered(allocator, 0, &ward)) {
        return NULL;
    }
    if (!has_account(owner.number)) {
        allot_guard_refuse_owner(ward, site);
        return NULL;
    }
    return books_of_ward(ward);
}

ALLOT_FUNCTION allot_account allot_account_of(allot_allocator allocator, allot_owner owner)
{
    guard_books *const books = books_with(allocator, owner, ALLOT_CALLER);
    if (books == NULL) {
        return (allot_account){.live_blocks = 0};
    }
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const guard_account account = books->accounts[owner.number];
    allot_lock_leave(&books->lock, key);
    return (allot_account){
        .live_blocks = account.live_blocks,
        .live_bytes = account.live_bytes,
        .peak_bytes = account.peak_bytes,
        .quota_bytes = account.quota_bytes != UINT32_MAX ? account.quota_bytes : ALLOT_NO_QUOTA,
    };
}

ALLOT_FUNCTION bool allot_set_quota(allot_allocator allocator, allot_owner owner, size_t bytes)
{
    guard_books *const books = books_with(allocator, owner, ALLOT_CALLER);
    if (books != NULL) {
        const allot_lock_key key = allot_lock_enter(&books->lock);
        books->accounts[owner.number].quota_bytes =
            bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
        allot_lock_leave(&books->lock, key);
    }
    return books != NULL;
}

ALLOT_FUNCTION bool allot_reset_peak(allot_allocator allocator, allot_owner owner)
{
    guard_books *const books = books_with(allocator, owner, ALLOT_CALLER);
    if (books != NULL) {
        const allot_lock_key key = allot_lock_enter(&books->lock);
        books->accounts[owner.number].peak_bytes = books->accounts[owner.number].live_bytes;
        allot_lock_leave(&books->lock, key);
    }
    return books != NULL;
}

/// The first ward that has `block` among its blocks, or else the last.
ALLOT_INLINE guard_ward ward_around(allot_allocator allocator, const void *block)
{
    guard_ward ward = {.engine = NULL};
    guard_ward next;
    for (size_t i = 0; ward_numbered(allocator, i, &next); i++) {
        ward = next;
        if (ward.engine->floor(ward.self, (uintptr_t)block) != 0) {
            break;
        }
    }
    return ward;
}

ALLOT_FUNCTION bool allot_hand_over(allot_allocator allocator, const void *block, allot_owner owner)
{
    guard_books *const books = books_with(allocator, owner, ALLOT_CALLER);
    guard_shell shell;
    if (books == NULL || block == NULL ||
        !allot_guard_verify(ward_around(allocator, block), block, ALLOT_CALLER, &shell)) {
        return false;
    }
    guard_account *const account = &books->accounts[owner.number];
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const uint32_t size = size_in(shell);
    const uint32_t former = owner_of(*tag_in(shell));
    const bool fits = former == owner.number || !passes_quota(account, size, 0);
    if (fits) {
        credit(books, former, size);
        charge(account, size);
        raise_peak(&account->peak_bytes, account->live_bytes);
        *tag_in(shell) = tag_flipped(*tag_in(shell), (former ^ owner.number) << 2);
    }
    allot_lock_leave(&books->lock, key);
    return fits;
}

#endif
