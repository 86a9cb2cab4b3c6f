#include "report/caveats.h"
#include "report/json.h"
#include "report/scope.h"
#include "report/size.h"

static json_t *describe_trace(const size_report *report, size_t index)
{
    const trace_log *const trace = &report->traces.each[index];
    json_t *const item = json_pack("{s:o, s:b}", "trace", path_or_null(trace->name), "decides",
                                   index == report->advice.smallest.deciding_trace);
    set_count(item, "events", trace->event_count);
    set_count(item, "peak_requested_bytes", trace->peak_live_bytes);
    if (report->advice.smallest.status == REPLAY_SERVED) {
        set_count(item, "lowest_free_bytes", report->advice.results[index].lowest_free_bytes);
    }
    set(item, "caveats", report_caveats_json(trace));
    return item;
}

static json_t *describe_failure(const size_report *report)
{
    const size_t index = report->advice.smallest.deciding_trace;
    const trace_log *const trace = &report->traces.each[index];
    const size_t event = report->advice.results[index].event;
    json_t *const failure = json_object();
    set(failure, "trace", path_or_null(trace->name));
    set_count(failure, "heap_bytes", report->advice.smallest.heap_bytes);
    set_count(failure, "event", event + 1);
    set_count(failure, "line", trace->origins[event].line);
    set_count(failure, "requested_bytes", trace->events[event].bytes);
    return failure;
}

json_t *report_size_json(const size_report *report)
{
    const allocator_setup *const setup = report->setup;
    const bool fits = report->advice.smallest.status == REPLAY_SERVED;
    json_t *const root = json_object();
    set(root, "heap_bytes", count_or_null(fits, report->advice.smallest.heap_bytes));
    set(root, "recommended_bytes", count_or_null(fits, report->advice.recommended_bytes));
    set(root, "fits", json_boolean(fits));
    set(root, "allocator", json_string(setup->kind->name));
    report_target_json(root, setup->target);
    set_count(root, "peak_requested_bytes", group_peak_bytes(report->traces));
    if (setup->kind == &planned_kind) {
        set_count(root, "pool_bytes", allocator_pool_bytes(setup));
    }
    if (setup->unit_bytes != 0) {
        set_count(root, "unit_bytes", setup->unit_bytes);
    }
    if (!fits) {
        set(root, "failure", describe_failure(report));
    }
    set(root, "traces", json_array());
    for (size_t i = 0; i < report->traces.count; i++) {
        append(root, "traces", describe_trace(report, i));
    }
    return root;
}
