#include "report/json.h"
#include "report/plan.h"

static json_t *describe_row(allot_slab_row row, row_usage usage)
{
    return json_pack("{s:I, s:I, s:I, s:I}", "bytes", (json_int_t)row.bytes, "count",
                     (json_int_t)row.count, "peak_slots", (json_int_t)usage.peak_slots, "requests",
                     (json_int_t)usage.requests);
}

static json_t *describe_phase(const trace_log *trace, const arena_phase *phase)
{
    json_t *const item = json_object();
    set_count(item, "first_line", trace->origins[phase->first_event].line);
    set_count(item, "last_line", trace->origins[phase->last_event].line);
    set_count(item, "blocks", phase->blocks);
    set_count(item, "bytes", phase->bytes);
    set_count(item, "other_blocks", phase->other_blocks);
    return item;
}

static json_t *describe_phases(const trace_log *trace, const phase_summary *phases)
{
    json_t *const item = json_object();
    set_count(item, "count", phases->count);
    set_count(item, "blocks", phases->blocks);
    if (phases->count != 0) {
        set(item, "largest", describe_phase(trace, &phases->largest));
    }
    return item;
}

json_t *report_plan_json(const plan_report *report)
{
    const size_report *const size = &report->size;
    const pool_table *const pools = size->setup->pools;
    json_t *const root = report_size_json(size);
    if (report->heap_alone_bytes != 0) {
        set_count(root, "heap_alone_bytes", report->heap_alone_bytes);
    }
    set_count(root, "requests", report->usage.requests);
    set_count(root, "pooled_requests", report->usage.pooled_requests);
    set(root, "rows", json_array());
    for (size_t i = 0; i < pools->count; i++) {
        append(root, "rows", describe_row(pools->rows[i], report->usage.rows[i]));
    }
    for (size_t i = 0; i < size->traces.count; i++) {
        set(json_array_get(json_object_get(root, "traces"), i), "arena_phases",
            describe_phases(&size->traces.each[i], &report->phases[i]));
    }
    return root;
}
