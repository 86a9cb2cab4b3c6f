/// Finds how much memory an allocator needs for some traces, by replaying them. Prints nothing.
#ifndef ALLOT_TOOL_ENGINE_SIZING_H
#define ALLOT_TOOL_ENGINE_SIZING_H

#include "engine/replay.h"

typedef struct trace_group {
    const trace_log *each;
    size_t count; ///< At least 1.
} trace_group;

typedef struct sizing {
    /// REPLAY_REFUSED if not even the most that the allocator can have serves.
    replay_status status;
    size_t heap_bytes;     ///< If served, it has been replayed on every trace. If not, the most.
    size_t deciding_trace; ///< The index of the last that was refused on the way.
} sizing;

/// The smallest size, to a thousandth, that serves every trace. Success is not monotonic in the
/// size, so a size counts only if 1% more serves too.
///
/// Time: about 12 replays of each trace, and often 4 of long ones.
sizing sizing_smallest(replayer *runner, trace_group traces, const allocator_setup *setup);

/// Whether `heap_bytes` would count as enough in that search.
bool sizing_is_enough(replayer *runner, trace_group traces, const allocator_setup *setup,
                      size_t heap_bytes);

#define SIZING_DEFAULT_MARGIN_PERCENT 10U

/// What to tell someone who asks how large to make the heap.
typedef struct size_advice {
    sizing smallest;
    /// The first round size that serves every trace, of those roomier by the margin, planned pools
    /// included. Near the allocator's limit it may be less roomy. 0 if nothing serves.
    size_t recommended_bytes;
    /// One for each trace, in the recommended size. If nothing serves, only the deciding trace's,
    /// in the largest. The caller frees them.
    replay_result *results;
} size_advice;

/// `smallest` is what sizing_smallest found.
size_advice sizing_advise(replayer *runner, trace_group traces, const allocator_setup *setup,
                          sizing smallest, uint32_t margin_percent);

/// The highest of the traces' peaks of requested bytes.
uint64_t group_peak_bytes(trace_group traces);

#endif
