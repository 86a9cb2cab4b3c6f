/// A lock for what must be safe even with ALLOT_PORT_NONE. It is the port's lock if there is one.
/// Otherwise it masks interrupts on bare metal and spins under an operating system, and both of
/// those may be entered again by their holder. On any other machine it does nothing.
#ifndef ALLOT_BASE_EXCLUSION_H
#define ALLOT_BASE_EXCLUSION_H

#include "base/shared.h"

/// Zero when free.
typedef union exclusion {
    allot_lock lock;
    shared_word holder;
} exclusion;

#define EXCLUSION_MASKS                                                                            \
    (!ALLOT_PORT_LOCKS && !ALLOT_PLAIN_C && ALLOT_PORT_NATIVE == ALLOT_MASKING_PORT)

#if EXCLUSION_MASKS

typedef uint32_t exclusion_key;

ALLOT_INLINE exclusion_key exclusion_enter(const exclusion *self)
{
    (void)self;
    return allot_mask_interrupts();
}

ALLOT_INLINE void exclusion_leave(const exclusion *self, exclusion_key key)
{
    (void)self;
    allot_restore_interrupts(key);
}

#elif !ALLOT_PORT_LOCKS && ALLOT_HAS_ATOMICS && ALLOT_PORT_NATIVE == ALLOT_PORT_POSIX

#include <pthread.h>
#include <sched.h>

/// What to leave in `holder`.
typedef uintptr_t exclusion_key;

ALLOT_INLINE exclusion_key exclusion_enter(exclusion *self)
{
    const uintptr_t thread = (uintptr_t)pthread_self();
    while (ALLOT_UNLIKELY(!shared_replace(NULL, &self->holder, 0, thread))) {
        if (shared_peek(&self->holder) == thread) {
            return thread;
        }
        (void)sched_yield();
    }
    return 0;
}

ALLOT_INLINE void exclusion_leave(exclusion *self, exclusion_key key)
{
    shared_store(NULL, &self->holder, key);
}

#else

typedef allot_lock_key exclusion_key;

ALLOT_INLINE exclusion_key exclusion_enter(exclusion *self)
{
    return allot_lock_enter(&self->lock);
}

ALLOT_INLINE void exclusion_leave(exclusion *self, exclusion_key key)
{
    allot_lock_leave(&self->lock, key);
}

#endif

#endif
