/// Lists of segments, each under a lock that nobody waits for. A thread that finds one arena busy
/// takes from another, and leaves what it frees for the holder.
#ifndef ALLOT_PRELOAD_ARENAS_H
#define ALLOT_PRELOAD_ARENAS_H

#include "adapters/preload/segment.h"

/// The most that arenas are asked for, outside real-time mode.
#define ARENA_MOST_BYTES (SEGMENT_MOST_BYTES / 2U)

typedef struct arena_grant {
    void *memory;
    segment *home;
    size_t dirty_bytes; ///< As segment_take's.
} arena_grant;

/// Makes `bytes` of pages at `memory` all that the arenas will have from now on.
void arenas_use_reserve(uint8_t *memory, size_t bytes);

/// Shows `visit` the memory of each segment. Only for a process that has one thread.
void arenas_show_segments(void (*visit)(uintptr_t address, size_t bytes));

/// From now on, each arena keeps this many idle bytes besides those that it would.
void arenas_keep_at_least(size_t bytes);

/// `is_dense` says that the caller will soon have written all of it.
arena_grant arenas_take(size_t bytes, bool is_dense);

void arenas_give(segment *home, void *memory, size_t bytes);
bool arenas_resize(segment *home, void *memory, size_t old_bytes, size_t bytes);

/// Gives all idle pages back, but for `kept_bytes` in each arena. Returns whether there were any.
bool arenas_purge(size_t kept_bytes);

/// Whether this thread's calls have sent surplus pages back to the system since it last asked.
bool arenas_have_shrunk(void);

/// Gives back up to `bytes` of the idle pages of the caller's arena, so that a new mapping of that
/// size does not add to the peak.
void arenas_make_way(size_t bytes);

segment_totals arenas_totals(void);

/// Between these two, no arena changes and none serves.
void arenas_freeze(void);
void arenas_thaw(bool in_child);
bool arenas_are_frozen(void);

#endif
