#include "report/caveats.h"
#include "report/json.h"
#include "report/replay.h"
#include "report/scope.h"

static void add_moment(json_t *object, const trace_log *trace, const replay_result *result)
{
    const replay_snapshot *snapshot = &result->snapshot;
    set_count(object, "event", result->event + 1);
    set_count(object, "line", trace->origins[result->event].line);
    set_count(object, "live_blocks", snapshot->live_blocks);
    set_count(object, "live_bytes", snapshot->live_bytes);
    set_count(object, "used_bytes", snapshot->used_bytes);
    set_count(object, "free_bytes", snapshot->free_bytes);
    set_count(object, "free_slot_bytes", snapshot->free_slot_bytes);
    set_count(object, "holes", snapshot->holes);
    set_count(object, "largest_hole_bytes", snapshot->largest_hole_bytes);
    set_count(object, "largest_request_bytes", snapshot->largest_request_bytes);
    set(object, "fragmentation", json_real(replay_fragmentation(snapshot)));
}

static void add_fit(json_t *root, const trace_log *trace, const replay_result *result)
{
    set_count(root, "peak_used_bytes", result->peak_used_bytes);
    set_count(root, "lowest_free_bytes", result->lowest_free_bytes);
    json_t *const peak = json_object();
    add_moment(peak, trace, result);
    set(root, "at_peak", peak);
}

static json_t *describe_failure(const trace_log *trace, const replay_result *result)
{
    static const char *const reasons[] = {
        [REPLAY_EXHAUSTED] = "exhausted",     [REPLAY_FRAGMENTED] = "fragmented",
        [REPLAY_PASSED_OVER] = "passed_over", [REPLAY_STRANDED] = "stranded",
        [REPLAY_UNALIGNED] = "unaligned",
    };
    const trace_event *event = &trace->events[result->event];
    // The ID is a string, as many readers of JSON round integers beyond 53 bits.
    json_t *const failure = json_pack("{s:s, s:s, s:s, s:I}", "reason", reasons[result->verdict],
                                      "call", event->kind == TRACE_REALLOC ? "realloc" : "alloc",
                                      "id", trace_format_id(&trace->origins[result->event]).text,
                                      "requested_bytes", (json_int_t)event->bytes);
    const uint64_t site = trace_detail_of(trace, result->event).site;
    if (site != 0) {
        set(failure, "site", json_string(trace_format_site(trace, site).text));
    }
    add_moment(failure, trace, result);
    return failure;
}

json_t *report_replay_json(const trace_log *trace, const replay_result *result)
{
    const bool fits = result->verdict == REPLAY_FITS;
    json_t *const root = json_pack("{s:o, s:s, s:b}", "trace", path_or_null(trace->name),
                                   "allocator", result->kind->name, "fits", fits);
    set_count(root, "events", trace->event_count);
    set_count(root, "heap_bytes", result->heap_bytes);
    if (result->pool_bytes != 0) {
        set_count(root, "pool_bytes", result->pool_bytes);
    }
    report_target_json(root, result->target);
    set_count(root, "overhead_bytes", result->overhead_bytes);
    set_count(root, "peak_requested_bytes", trace->peak_live_bytes);
    set_count(root, "refused_zero_requests", result->refused_zeros);
    if (result->kind->searches) {
        set_count(root, "longest_search", result->longest_search);
    }
    if (fits) {
        add_fit(root, trace, result);
    } else {
        set(root, "failure", describe_failure(trace, result));
    }
    set(root, "caveats", report_caveats_json(trace));
    return root;
}
