/// A replay of any length as a few hundred moments. Each is the exact state after some event: the
/// fullest of its stretch of the trace, so no peak is missed.
#ifndef ALLOT_TOOL_HTML_TIMELINE_H
#define ALLOT_TOOL_HTML_TIMELINE_H

#include "engine/replay.h"

#include <jansson.h>

#define HTML_MAX_STRETCHES 480U

typedef struct html_moment {
    size_t events; ///< Done by then.
    size_t live_blocks;
    uint64_t live_bytes;
    uint64_t least_bytes; ///< Live at any time in its stretch.
} html_moment;

typedef struct html_timeline {
    const trace_log *trace;
    size_t count;
    html_moment moments[HTML_MAX_STRETCHES + 1]; ///< The last is after the last event.
} html_timeline;

/// Of the first `event_count` events, which may be 0.
html_timeline html_timeline_of(const trace_log *trace, size_t event_count);

/// An array of Moment, as timeline.js has it.
json_t *html_timeline_json(const html_timeline *timeline);

/// How many events are done at the moment that `result` describes.
size_t html_events_before_snapshot(const replay_result *result);

#endif
