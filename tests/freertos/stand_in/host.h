/// A STAND-IN, not FreeRTOS: threads are its tasks, and two mutexes its locks.
#ifndef ALLOT_TESTS_STAND_IN_HOST_H
#define ALLOT_TESTS_STAND_IN_HOST_H

#include "../../support/lock_watch.h"

#include <stdbool.h>

/// What the calling thread is doing. Its critical sections count in locks_held and locks_taken.
typedef struct stand_in_context {
    bool is_interrupt; ///< Set by the test. Calls that are for tasks then fail it.
    unsigned suspensions;
} stand_in_context;

extern _Thread_local stand_in_context stand_in;

/// Until the test sets this, suspending the scheduler fails it: on Cortex-M, resuming would leave
/// interrupts masked.
extern bool stand_in_has_started;

#endif
