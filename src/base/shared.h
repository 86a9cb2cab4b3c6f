/// Words that several cores use at once. With atomic instructions the `lock` arguments are unused.
/// Without them, each call is a critical section of that lock, which the caller must not hold.
#ifndef ALLOT_BASE_SHARED_H
#define ALLOT_BASE_SHARED_H

#include "base/lock.h"

/// A number or an address.
typedef struct shared_word {
    volatile uintptr_t value;
} shared_word;

// shared_peek and shared_poke order nothing, and never lock. They are volatile accesses, since GCC
// makes even a relaxed store a swap on RISC-V.
#ifdef ALLOT_WATCHED_FOR_RACES

ALLOT_INLINE uintptr_t shared_peek(const shared_word *word)
{
    return __atomic_load_n(&word->value, __ATOMIC_RELAXED);
}

ALLOT_INLINE void shared_poke(shared_word *word, uintptr_t value)
{
    __atomic_store_n(&word->value, value, __ATOMIC_RELAXED);
}

#else

ALLOT_INLINE uintptr_t shared_peek(const shared_word *word)
{
    return word->value;
}

ALLOT_INLINE void shared_poke(shared_word *word, uintptr_t value)
{
    word->value = value;
}

#endif

#if !ALLOT_PLAIN_C && defined(__GCC_ATOMIC_POINTER_LOCK_FREE) && __GCC_ATOMIC_POINTER_LOCK_FREE == 2

#define ALLOT_HAS_ATOMICS 1

ALLOT_INLINE uintptr_t shared_load(allot_lock *lock, const shared_word *word)
{
    (void)lock;
    return __atomic_load_n(&word->value, __ATOMIC_SEQ_CST);
}

/// Whoever loads the value also sees all that the caller did before.
ALLOT_INLINE void shared_store(allot_lock *lock, shared_word *word, uintptr_t value)
{
    (void)lock;
#ifdef ALLOT_WATCHED_FOR_RACES // It does not model fences.
    __atomic_store_n(&word->value, value, __ATOMIC_RELEASE);
#else
    __atomic_thread_fence(__ATOMIC_RELEASE);
    shared_poke(word, value);
#endif
}

/// As shared_store, and visible to all before the caller's next load.
ALLOT_INLINE void shared_announce(allot_lock *lock, shared_word *word, uintptr_t value)
{
#ifdef ALLOT_WATCHED_FOR_RACES
    (void)lock;
    __atomic_store_n(&word->value, value, __ATOMIC_SEQ_CST);
#else
    shared_store(lock, word, value);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

/// Returns the sum.
ALLOT_INLINE uintptr_t shared_add(allot_lock *lock, shared_word *word, uintptr_t amount)
{
    (void)lock;
    return __atomic_add_fetch(&word->value, amount, __ATOMIC_SEQ_CST);
}

/// Stores `value` if the word holds `expected`, and returns whether it did.
ALLOT_INLINE bool shared_replace(allot_lock *lock, shared_word *word, uintptr_t expected,
                                 uintptr_t value)
{
    (void)lock;
    return __atomic_compare_exchange_n(&word->value, &expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_RELAXED);
}

/// Returns the value, and leaves zero.
ALLOT_INLINE uintptr_t shared_take(allot_lock *lock, shared_word *word)
{
    (void)lock;
    return __atomic_exchange_n(&word->value, 0, __ATOMIC_SEQ_CST);
}

#else

#define ALLOT_HAS_ATOMICS 0

/// Sets the word to its bits within `kept`, plus `added`. Returns what it held.
ALLOT_STEP uintptr_t shared_update(allot_lock *lock, shared_word *word, uintptr_t kept,
                                   uintptr_t added)
{
    const allot_lock_key key = allot_lock_enter(lock);
    const uintptr_t before = word->value;
    word->value = (before & kept) + added;
    allot_lock_leave(lock, key);
    return before;
}

ALLOT_STEP uintptr_t shared_load(allot_lock *lock, const shared_word *word)
{
    const allot_lock_key key = allot_lock_enter(lock);
    const uintptr_t value = word->value;
    allot_lock_leave(lock, key);
    return value;
}

ALLOT_INLINE void shared_store(allot_lock *lock, shared_word *word, uintptr_t value)
{
    (void)shared_update(lock, word, 0, value);
}

ALLOT_INLINE void shared_announce(allot_lock *lock, shared_word *word, uintptr_t value)
{
    shared_store(lock, word, value);
}

ALLOT_INLINE uintptr_t shared_add(allot_lock *lock, shared_word *word, uintptr_t amount)
{
    return shared_update(lock, word, UINTPTR_MAX, amount) + amount;
}

ALLOT_STEP bool shared_replace(allot_lock *lock, shared_word *word, uintptr_t expected,
                               uintptr_t value)
{
    const allot_lock_key key = allot_lock_enter(lock);
    const bool matches = word->value == expected;
    if (matches) {
        word->value = value;
    }
    allot_lock_leave(lock, key);
    return matches;
}

ALLOT_INLINE uintptr_t shared_take(allot_lock *lock, shared_word *word)
{
    return shared_update(lock, word, 0, 0);
}

#endif

#endif
