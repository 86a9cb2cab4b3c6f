#include "report/caveats.h"
#include "report/json.h"
#include "report/size.h"

bool report_target_json(json_t *object, engine_target target)
{
    return set_count(object, "alignment", target.alignment) &&
           set_count(object, "checks", target.checks);
}

static json_t *describe_trace(const size_report *report, size_t index)
{
    const trace_log *const trace = &report->traces.each[index];
    // A path that is not UTF-8 has no form in JSON, and becomes null.
    json_t *const item = json_pack("{s:o?, s:b}", "trace", json_string(trace->name), "decides",
                                   index == report->advice.smallest.deciding_trace);
    return if_complete(item, set_count(item, "events", trace->event_count) &&
                                 set_count(item, "peak_requested_bytes", trace->peak_live_bytes) &&
                                 (report->advice.smallest.status != REPLAY_SERVED ||
                                  set_count(item, "lowest_free_bytes",
                                            report->advice.results[index].lowest_free_bytes)) &&
                                 set(item, "caveats", report_caveats_json(trace)));
}

static json_t *describe_failure(const size_report *report)
{
    const size_t index = report->advice.smallest.deciding_trace;
    const trace_log *const trace = &report->traces.each[index];
    const size_t event = report->advice.results[index].event;
    json_t *const failure = json_pack("{s:o?}", "trace", json_string(trace->name));
    return if_complete(failure,
                       set_count(failure, "heap_bytes", report->advice.smallest.heap_bytes) &&
                           set_count(failure, "event", event + 1) &&
                           set_count(failure, "line", trace->origins[event].line) &&
                           set_count(failure, "requested_bytes", trace->events[event].bytes));
}

json_t *report_size_object(const size_report *report)
{
    const allocator_setup *const setup = report->setup;
    const bool fits = report->advice.smallest.status == REPLAY_SERVED;
    json_t *const root =
        json_pack("{s:o, s:o, s:b, s:s}", "heap_bytes",
                  count_or_null(fits, report->advice.smallest.heap_bytes), "recommended_bytes",
                  count_or_null(fits, report->advice.recommended_bytes), "fits", fits, "allocator",
                  setup->kind->name);
    bool complete = report_target_json(root, setup->target) &&
                    set_count(root, "peak_requested_bytes", group_peak_bytes(report->traces)) &&
                    (setup->kind != &planned_kind ||
                     set_count(root, "pool_bytes", allocator_pool_bytes(setup))) &&
                    (setup->unit_bytes == 0 || set_count(root, "unit_bytes", setup->unit_bytes)) &&
                    (fits || set(root, "failure", describe_failure(report))) &&
                    set(root, "traces", json_array());
    for (size_t i = 0; complete && i < report->traces.count; i++) {
        complete = append(root, "traces", describe_trace(report, i));
    }
    return if_complete(root, complete);
}

bool report_size_json(FILE *out, const size_report *report)
{
    return write_json(out, report_size_object(report));
}
