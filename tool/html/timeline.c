#include "html/timeline.h"

#include "report/json.h"

#include <stdlib.h>

static void apply(html_moment *now, trace_event event, uint32_t *sizes)
{
    const uint32_t bytes = event.kind == TRACE_FREE ? 0 : event.bytes;
    now->events++;
    now->live_blocks = now->live_blocks + (event.kind == TRACE_ALLOC) - (event.kind == TRACE_FREE);
    now->live_bytes = now->live_bytes - sizes[event.slot] + bytes;
    sizes[event.slot] = bytes;
}

html_timeline html_timeline_of(const trace_log *trace, size_t event_count)
{
    html_timeline timeline = {.trace = trace};
    uint32_t *sizes = array_of_zeros(trace->slot_count, sizeof *sizes);
    const size_t stretches = event_count < HTML_MAX_STRETCHES ? event_count : HTML_MAX_STRETCHES;
    html_moment now = {0};
    for (; timeline.count < stretches; timeline.count++) {
        html_moment *fullest = &timeline.moments[timeline.count];
        const uint64_t end = (uint64_t)event_count * (timeline.count + 1) / stretches;
        uint64_t least_bytes = UINT64_MAX;
        while (now.events < end) {
            apply(&now, trace->events[now.events], sizes);
            if (fullest->events == 0 || now.live_bytes > fullest->live_bytes) {
                *fullest = now;
            }
            least_bytes = now.live_bytes < least_bytes ? now.live_bytes : least_bytes;
        }
        fullest->least_bytes = least_bytes;
    }
    if (stretches == 0 || timeline.moments[stretches - 1].events != event_count) {
        now.least_bytes = now.live_bytes;
        timeline.moments[timeline.count++] = now;
    }
    free(sizes);
    return timeline;
}

json_t *html_timeline_json(const html_timeline *timeline)
{
    const trace_log *trace = timeline->trace;
    json_t *moments = json_array();
    for (size_t i = 0; i < timeline->count; i++) {
        const html_moment *moment = &timeline->moments[i];
        const size_t last = moment->events == 0 ? 0 : moment->events - 1;
        json_t *item = json_pack(
            "{s:I, s:I, s:I, s:I, s:I}", "event", (json_int_t)moment->events, "line",
            (json_int_t)trace->origins[last].line, "blocks", (json_int_t)moment->live_blocks,
            "bytes", (json_int_t)moment->live_bytes, "least", (json_int_t)moment->least_bytes);
        if (trace->times != NULL) {
            set(item, "time", json_real((double)trace->times[last]));
        }
        push(moments, item);
    }
    return moments;
}

size_t html_events_before_snapshot(const replay_result *result)
{
    return result->verdict == REPLAY_FITS ? result->event + 1 : result->event;
}
