/// POSIX threads: a waiter sleeps, and lends its priority to the holder.
///
/// A mutex does not fit in an allot_lock, so the lock's address picks one from a table. Two
/// allocators wait for each other only if they pick the same one.
#ifndef ALLOT_PORTS_POSIX_H
#define ALLOT_PORTS_POSIX_H

#include <pthread.h>

#define ALLOT_PORT_LOCKS 1

// Under -std=c11 glibc hides the constant's name, and it is too late to ask for it here.
#if defined(__GLIBC__) && (!defined(_POSIX_C_SOURCE) || _POSIX_C_SOURCE < 199506L)
#define ALLOT_PRIORITY_INHERITANCE 1
#else
#define ALLOT_PRIORITY_INHERITANCE PTHREAD_PRIO_INHERIT
#endif

enum {
    POSIX_MUTEX_BITS = 5,
    POSIX_MUTEX_COUNT = 1 << POSIX_MUTEX_BITS,
};

typedef struct posix_mutex_line {
    _Alignas(64) pthread_mutex_t mutex;
} posix_mutex_line;

// Weak, so that all the library's files share one of each.
__attribute__((weak)) posix_mutex_line allot_posix_mutexes[POSIX_MUTEX_COUNT];
__attribute__((weak)) pthread_once_t allot_posix_once = PTHREAD_ONCE_INIT;

typedef struct allot_lock_key {
    pthread_mutex_t *mutex;
} allot_lock_key;

/// To go on after a failure would be to run unlocked.
ALLOT_INLINE void posix_require(int error)
{
    if (ALLOT_UNLIKELY(error != 0)) {
        ALLOT_TRAP();
    }
}

ALLOT_OPERATION void posix_create_mutexes(void)
{
    pthread_mutexattr_t attributes;
    posix_require(pthread_mutexattr_init(&attributes));
    posix_require(pthread_mutexattr_setprotocol(&attributes, ALLOT_PRIORITY_INHERITANCE));
    for (size_t i = 0; i < POSIX_MUTEX_COUNT; i++) {
        posix_require(pthread_mutex_init(&allot_posix_mutexes[i].mutex, &attributes));
    }
    posix_require(pthread_mutexattr_destroy(&attributes));
}

ALLOT_OPERATION void posix_lock_all(void)
{
    for (size_t i = 0; i < POSIX_MUTEX_COUNT; i++) {
        posix_require(pthread_mutex_lock(&allot_posix_mutexes[i].mutex));
    }
}

ALLOT_OPERATION void posix_unlock_all(void)
{
    for (size_t i = 0; i < POSIX_MUTEX_COUNT; i++) {
        posix_require(pthread_mutex_unlock(&allot_posix_mutexes[i].mutex));
    }
}

ALLOT_OPERATION void posix_start(void)
{
    posix_create_mutexes();
    // A fork waits until no allocator is half changed. The child is not the owner that the mutexes
    // record, so it makes new ones.
    posix_require(pthread_atfork(posix_lock_all, posix_unlock_all, posix_create_mutexes));
}

ALLOT_INLINE allot_lock_key allot_lock_enter(const allot_lock *lock)
{
    posix_require(pthread_once(&allot_posix_once, posix_start));
    const uint64_t hash = (uint64_t)(uintptr_t)lock * UINT64_C(0x9E3779B97F4A7C15);
    pthread_mutex_t *const mutex = &allot_posix_mutexes[hash >> (64 - POSIX_MUTEX_BITS)].mutex;
    posix_require(pthread_mutex_lock(mutex));
    return (allot_lock_key){mutex};
}

ALLOT_INLINE void allot_lock_leave(const allot_lock *lock, allot_lock_key key)
{
    (void)lock;
    posix_require(pthread_mutex_unlock(key.mutex));
}

#endif
