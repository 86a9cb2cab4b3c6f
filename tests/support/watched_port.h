/// A real lock that the tests can watch.
#ifndef ALLOT_TESTS_SUPPORT_WATCHED_PORT_H
#define ALLOT_TESTS_SUPPORT_WATCHED_PORT_H

#include "lock_watch.h"

#include <sched.h>

#define ALLOT_PORT_LOCKS 1

typedef struct allot_lock_key {
    const allot_lock *lock;
} allot_lock_key;

static inline allot_lock_key allot_lock_enter(allot_lock *lock)
{
    if (before_lock != NULL) {
        before_lock();
    }
    // A port may have one lock for all allocators, so the library never holds two.
    if (locks_held++ != 0) {
        __builtin_trap();
    }
    while (__atomic_exchange_n(&lock->word, 1, __ATOMIC_ACQUIRE) != 0) {
        sched_yield();
    }
    locks_taken++;
    return (allot_lock_key){lock};
}

static inline void allot_lock_leave(allot_lock *lock, allot_lock_key key)
{
    if (key.lock != lock || locks_held-- != 1) {
        __builtin_trap();
    }
    __atomic_store_n(&lock->word, 0, __ATOMIC_RELEASE);
    if (after_unlock != NULL) {
        after_unlock();
    }
}

#endif
