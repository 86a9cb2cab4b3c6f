/// Where the default heap gets its memory. Each adapter defines its own function, which is called
/// under the lock, at the heap's first use. An adapter that is absent offers nothing.
#ifndef ALLOT_SYSTEM_PROVIDER_H
#define ALLOT_SYSTEM_PROVIDER_H

#include <allot/config.h>

#include <stdbool.h>
#include <stddef.h>

/// A heap begun in this much memory takes further regions of any size.
#define ALLOT_SYSTEM_ROOMY_BYTES ((size_t)1024 + ALLOT_GUARD_STATE_BYTES)

typedef struct allot_memory {
    void *address; ///< NULL for none.
    size_t bytes;
    bool is_absent; ///< The adapter is not in the program.
} allot_memory;

allot_memory allot_freertos_memory(void);
allot_memory allot_libc_memory(void);

/// Forgets every block, region and bank, so that the next call opens the heap anew. Does nothing
/// and returns false if the heap serves the C library, which keeps blocks of its own.
bool allot_system_forget(void);

#endif
