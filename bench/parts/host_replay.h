/// Times a workload on one of Allot's allocators and on glibc's malloc, with the same loop.
#ifndef BENCH_PARTS_HOST_REPLAY_H
#define BENCH_PARTS_HOST_REPLAY_H

#include "parts/parts.h"
#include "parts/workloads.h"
#include "support/support.h"

#include <allot/allocator.h>

#include <malloc.h>

/// One of Allot's allocators, which is made anew in `memory` for each run.
typedef struct host_subject {
    const char *prefix;                                  ///< Of its rows' names.
    allot_instance *(*open)(void *memory, size_t bytes); ///< NULL if it refuses them.
    timing_step *run; ///< Passes its context, a host_replay, to replay_on_host.
    void *memory;
    size_t bytes;
} host_subject;

typedef struct host_replay {
    const workload *work;
    const host_subject *subject;
    allot_instance *allocator;
    void **blocks; ///< One for each slot.
    size_t first_event;
    size_t end_event;
} host_replay;

/// Makes the event's call, and returns what its slot then holds. `alignment` is the workload's.
typedef void *host_step(allot_instance *allocator, size_t alignment, trace_event event,
                        void *block);

/// Inline, so that each contender's loop calls its allocator directly.
__attribute__((always_inline)) static inline void replay_on_host(const host_replay *self,
                                                                 host_step *step)
{
    const host_replay run = *self;
    const workload work = *run.work;
    for (size_t i = run.first_event; i < run.end_event; i++) {
        const trace_event event = work.events[i];
        char *const block = step(run.allocator, work.alignment, event, run.blocks[event.slot]);
        run.blocks[event.slot] = block;
        if (event.kind == TRACE_FREE || event.bytes == 0) {
            continue;
        }
        if (block == NULL) {
            errx(EXIT_BROKEN, "the host ran out of memory at event %zu", i);
        }
        *block = 1; // A program touches what it allocates.
    }
}

static inline void *step_glibc(allot_instance *unused, size_t alignment, trace_event event,
                               void *block)
{
    (void)unused;
    if (event.kind == TRACE_FREE) {
        free(block);
        return NULL;
    }
    if (event.kind == TRACE_REALLOC) {
        return realloc(block, event.bytes);
    }
    return alignment == 0 ? malloc(event.bytes) : memalign(alignment, event.bytes);
}

/// Frees what step_glibc has left in `blocks`, and empties them.
void free_glibc_blocks(void **blocks, size_t count);

/// Medians, for each timed event.
typedef struct event_times {
    double allot_ns;
    double glibc_ns;
} event_times;

void report_event_times(report *out, const host_subject *subject, const char *name,
                        event_times times);

/// Adds a row for each trace. Returns their geometric means.
event_times race_on_traces(report *out, const host_subject *subject, const trace_list *traces);

/// Adds a row for a generated workload, and frees its events.
void race_on_generated(report *out, const host_subject *subject, const char *name, workload work);

#endif
