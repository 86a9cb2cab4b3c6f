/// Replays traces through an adapter's functions on the Cortex-M4 model, and finds what they add to
/// the unlocked heap's own.
#ifndef BENCH_FIRMWARE_PLAYER_H
#define BENCH_FIRMWARE_PLAYER_H

#include "emulator/replay.h"
#include "parts/parts.h"

typedef enum request_form {
    BY_BYTES,
    BY_COUNT_AND_BYTES,
    BY_ALIGNMENT_AND_BYTES,
} request_form;

/// Three functions that can replay a trace.
typedef struct interface {
    const char *names[TRACE_KINDS]; ///< By trace_kind.
    request_form form;
    bool takes_reent;
} interface;

#define NAMES(alloc, resize, release)                                                              \
    {                                                                                              \
        [TRACE_ALLOC] = (alloc), [TRACE_REALLOC] = (resize), [TRACE_FREE] = (release)              \
    }

/// A core with ADAPTER_HEAP_BYTES of RAM, and the blocks that a trace has there.
typedef struct player {
    core *core;
    uint32_t functions[TRACE_KINDS];
    request_form form;
    uint32_t first_argument; ///< The heap or the `_reent`, or 0 for functions that take neither.
    uint32_t *blocks;
} player;

player open_player(const image *program, const interface *calls, const trace_log *trace);
void close_player(player *self);

/// Makes the event's call, and returns its cost. Exits if it fails.
cost play(player *self, trace_event event);

typedef struct adapter {
    const char *image_name;
    void (*open_heap)(core *machine); ///< So that no call of a trace pays for that.
} adapter;

/// Adds rows for the most that each of `calls` adds in any trace. `labels` name them by trace_kind,
/// or are NULL for no row.
void report_overheads(report *out, adapter subject, const interface *calls,
                      const char *const labels[TRACE_KINDS], const trace_list *traces);

#endif
