/// Lets POSIX threads share a store. Compile with -pthread and _POSIX_C_SOURCE=200809L or later.
#ifndef ALLOT_STORE_POSIX_H
#define ALLOT_STORE_POSIX_H

#include <allot/store.h>

#include <errno.h>
#include <pthread.h>
#include <time.h>

typedef struct allot_store_posix {
    allot_mutexes base;
    pthread_mutex_t each[ALLOT_STORE_MAX_READERS + 1U];
} allot_store_posix;

static inline allot_store_status allot_store_posix_take(allot_mutexes *base, uint32_t number,
                                                        uint32_t wait)
{
    pthread_mutex_t *const mutex = &((allot_store_posix *)(void *)base)->each[number];
    int error = 0;
    if (wait != ALLOT_WAIT_NEVER && wait != ALLOT_WAIT_FOREVER) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += (long)(wait % 1000U) * 1000000;
        until.tv_sec += (long)(wait / 1000U) + until.tv_nsec / 1000000000;
        until.tv_nsec %= 1000000000;
        error = pthread_mutex_timedlock(mutex, &until);
    } else {
        error = wait == ALLOT_WAIT_NEVER ? pthread_mutex_trylock(mutex) : pthread_mutex_lock(mutex);
    }
    if (error == ETIMEDOUT || error == EBUSY) {
        return ALLOT_STORE_LATE;
    }
    return error == 0 ? ALLOT_STORE_OK : ALLOT_STORE_BUSY;
}

static inline void allot_store_posix_give(allot_mutexes *base, uint32_t number)
{
    pthread_mutex_unlock(&((allot_store_posix *)(void *)base)->each[number]);
}

/// Makes the store's transactions wait for each other, with up to `readers` reading at once.
/// `self` must outlive the store. False if `readers` is out of range, or if the system has no
/// mutexes that inherit priority.
static inline bool allot_store_share_posix(allot_store *store, allot_store_posix *self,
                                           uint32_t readers)
{
    pthread_mutexattr_t attributes;
    if (readers > ALLOT_STORE_MAX_READERS || pthread_mutexattr_init(&attributes) != 0) {
        return false;
    }
    bool is_good = pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT) == 0 &&
                   pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK) == 0;
    for (uint32_t i = 0; is_good && i <= readers; i++) {
        is_good = pthread_mutex_init(&self->each[i], &attributes) == 0;
    }
    pthread_mutexattr_destroy(&attributes);
    self->base.take = allot_store_posix_take;
    self->base.give = allot_store_posix_give;
    self->base.readers = readers;
    return is_good && allot_store_share(store, &self->base);
}

#endif
