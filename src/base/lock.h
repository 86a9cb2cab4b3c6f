/// The lock, from the port: allot_lock, allot_lock_key, allot_lock_enter, allot_lock_leave and
/// ALLOT_PORT_LOCKS. docs/porting.md has the contract.
#ifndef ALLOT_BASE_LOCK_H
#define ALLOT_BASE_LOCK_H

#include "base/compiler.h"
#include "base/sanitizer.h"

/// Each allocator has one, zero when free. It has one size in every port, so layouts do too.
typedef struct allot_lock {
    uint32_t word;
} allot_lock;

// Several ports build on these, and the amalgamation holds each header only once.
#include "ports/interrupts.h"

#if ALLOT_PORT == ALLOT_PORT_NONE
#include "ports/none.h"
#elif ALLOT_PORT == ALLOT_PORT_CUSTOM
#include ALLOT_PORT_HEADER
#elif ALLOT_PORT == ALLOT_PORT_NATIVE && ALLOT_PORT_NATIVE < 0
#error "no port suits this machine: set ALLOT_PORT_HEADER, or ALLOT_PORT=ALLOT_PORT_NONE (no lock)"
#elif ALLOT_PORT < ALLOT_PORT_NONE || ALLOT_PORT > ALLOT_PORT_CUSTOM
#error "ALLOT_PORT must be one of the ALLOT_PORT_ names in allot/config.h"
#elif ALLOT_PORT == ALLOT_PORT_FREERTOS
#include "ports/freertos.h"
#elif !defined(__GNUC__)
#error "the supplied ports need GNU C: set ALLOT_PORT_HEADER, as docs/porting.md shows"
#elif ALLOT_PORT == ALLOT_PORT_POSIX
#include "ports/posix.h"
#elif ALLOT_PORT == ALLOT_PORT_CORTEX_M_BASEPRI
#include "ports/basepri.h"
#elif ALLOT_PORT == ALLOT_PORT_SPINLOCK
#include "ports/spinlock.h"
#elif ALLOT_PORT == ALLOT_MASKING_PORT
#include "ports/masking.h"
#else
#error "ALLOT_PORT names a port for another architecture than the one being compiled for"
#endif

// Engines touch their bookkeeping under the lock, and Valgrind must not take that for a mistake.
#if ALLOT_VALGRIND
#define allot_lock_enter(lock) (sanitizer_look_away(), allot_lock_enter(lock))
#define allot_lock_leave(lock, key) (allot_lock_leave(lock, key), sanitizer_look_again())
#endif

#endif
