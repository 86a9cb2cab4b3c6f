#include "guard/ward.h"

#if ALLOT_GUARDS

ALLOT_FUNCTION bool allot_fail_request(allot_allocator allocator, uint32_t nth, allot_failing how)
{
    guard_books *const books = books_of_allocator(allocator);
    if (books == NULL) {
        return false;
    }
    const allot_lock_key key = allot_lock_enter(&books->lock);
    books->requests_to_failure = nth;
    books->keeps_failing = how == ALLOT_FAIL_FROM_THEN_ON ? 1U : 0U;
    books->injected_failures = 0;
    allot_lock_leave(&books->lock, key);
    return true;
}

ALLOT_FUNCTION uint32_t allot_injected_failures(allot_allocator allocator)
{
    guard_books *const books = books_of_allocator(allocator);
    if (books == NULL) {
        return 0;
    }
    const allot_lock_key key = allot_lock_enter(&books->lock);
    const uint32_t failures = books->injected_failures;
    allot_lock_leave(&books->lock, key);
    return failures;
}

#endif
