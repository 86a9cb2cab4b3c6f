#include "report/caveats.h"
#include "report/json.h"
#include "report/replay.h"
#include "report/size.h"

static bool describe_moment(json_t *moment, const trace_log *trace, const replay_result *result)
{
    const replay_snapshot *snapshot = &result->snapshot;
    return set_count(moment, "event", result->event + 1) &&
           set_count(moment, "line", trace->origins[result->event].line) &&
           set_count(moment, "live_blocks", snapshot->live_blocks) &&
           set_count(moment, "live_bytes", snapshot->live_bytes) &&
           set_count(moment, "used_bytes", snapshot->used_bytes) &&
           set_count(moment, "free_bytes", snapshot->free_bytes) &&
           set_count(moment, "free_slot_bytes", snapshot->free_slot_bytes) &&
           set_count(moment, "holes", snapshot->holes) &&
           set_count(moment, "largest_hole_bytes", snapshot->largest_hole_bytes) &&
           set_count(moment, "largest_request_bytes", snapshot->largest_request_bytes) &&
           set(moment, "fragmentation", json_real(replay_fragmentation(snapshot)));
}

static bool describe_fit(json_t *root, const trace_log *trace, const replay_result *result)
{
    return set_count(root, "peak_used_bytes", result->peak_used_bytes) &&
           set_count(root, "lowest_free_bytes", result->lowest_free_bytes) &&
           set(root, "at_peak", json_object()) &&
           describe_moment(json_object_get(root, "at_peak"), trace, result);
}

static bool describe_failure(json_t *root, const trace_log *trace, const replay_result *result)
{
    static const char *const reasons[] = {
        [REPLAY_EXHAUSTED] = "exhausted",     [REPLAY_FRAGMENTED] = "fragmented",
        [REPLAY_PASSED_OVER] = "passed_over", [REPLAY_STRANDED] = "stranded",
        [REPLAY_UNALIGNED] = "unaligned",
    };
    const trace_event *event = &trace->events[result->event];
    // The ID is a string, as many readers of JSON round integers beyond 53 bits.
    json_t *failure = json_pack("{s:s, s:s, s:s, s:I}", "reason", reasons[result->verdict], "call",
                                event->kind == TRACE_REALLOC ? "realloc" : "alloc", "id",
                                trace_format_id(&trace->origins[result->event]).text,
                                "requested_bytes", (json_int_t)event->bytes);
    const uint64_t site = trace_detail_of(trace, result->event).site;
    return set(root, "failure", failure) &&
           (site == 0 || set(failure, "site", json_string(trace_format_site(trace, site).text))) &&
           describe_moment(failure, trace, result);
}

bool report_replay_json(FILE *out, const trace_log *trace, const replay_result *result)
{
    const bool fits = result->verdict == REPLAY_FITS;
    // A path that is not UTF-8 has no form in JSON, and becomes null.
    json_t *root = json_pack("{s:o?, s:s, s:b}", "trace", json_string(trace->name), "allocator",
                             result->kind->name, "fits", fits);
    const bool complete =
        set_count(root, "events", trace->event_count) &&
        set_count(root, "heap_bytes", result->heap_bytes) &&
        (result->pool_bytes == 0 || set_count(root, "pool_bytes", result->pool_bytes)) &&
        report_target_json(root, result->target) &&
        set_count(root, "overhead_bytes", result->overhead_bytes) &&
        set_count(root, "peak_requested_bytes", trace->peak_live_bytes) &&
        set_count(root, "refused_zero_requests", result->refused_zeros) &&
        (!result->kind->searches || set_count(root, "longest_search", result->longest_search)) &&
        (fits ? describe_fit(root, trace, result) : describe_failure(root, trace, result)) &&
        set(root, "caveats", report_caveats_json(trace));
    return write_json(out, if_complete(root, complete));
}
