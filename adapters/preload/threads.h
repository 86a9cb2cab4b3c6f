/// The one group, and each thread's local.
#ifndef ALLOT_PRELOAD_THREADS_H
#define ALLOT_PRELOAD_THREADS_H

#include "adapters/preload/map.h"
#include "local/engine.h"

enum {
    LARGEST_SLOT = 32 << 10,
    LARGEST_REAL_TIME_SLOT = 128 << 10,
    MOST_CLASSES = 128,
};

/// At a fixed address, so that the quick path need not load it. All zero until the first call.
typedef struct group_tables {
    uint16_t routes[LARGEST_REAL_TIME_SLOT / LOCAL_STEP_BYTES + 1];
    local_class classes[MOST_CLASSES];
    allot_local_group group;
} group_tables;

extern group_tables threads_tables;

/// Never NULL: for a thread that has no local, one of all zeros, on which each quick path fails.
extern _Thread_local allot_local *threads_current;

/// A local for one call, or NULL with errno set. Each is followed by threads_end_call.
allot_local *threads_begin_call(void);
void threads_end_call(allot_local *local);

/// Any free. A thread gets a local for its frees only once it has made many.
void threads_dispose(void *block);

/// Follows a free. Trims the caller's local if its calls have sent pages back to the system.
void threads_trim_if_shrinking(void);

/// Trims the caller's local, if it has one, and collects from all others.
void threads_collect(void);

#endif
