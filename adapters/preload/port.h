/// The lock that a visitor holds for one step. Unlike a mutex, it needs no system call.
#ifndef ALLOT_PRELOAD_PORT_H
#define ALLOT_PRELOAD_PORT_H

#include "adapters/preload/system.h"

#define ALLOT_PORT_LOCKS 1

typedef uint32_t allot_lock_key;

ALLOT_INLINE bool preload_try_lock(allot_lock *lock)
{
    return __atomic_load_n(&lock->word, __ATOMIC_RELAXED) == 0 &&
           __atomic_exchange_n(&lock->word, 1, __ATOMIC_ACQUIRE) == 0;
}

ALLOT_INLINE allot_lock_key allot_lock_enter(allot_lock *lock)
{
    for (unsigned rounds = 0; !preload_try_lock(lock); rounds++) {
        system_wait(rounds);
    }
    return 0;
}

ALLOT_INLINE void allot_lock_leave(allot_lock *lock, allot_lock_key key)
{
    (void)key;
    __atomic_store_n(&lock->word, 0, __ATOMIC_RELEASE);
}

#endif
