#include "report/bound.h"
#include "report/caveats.h"
#include "report/json.h"
#include "report/scope.h"

static json_t *describe_heap_limits(heap_limits limits)
{
    if (limits.blocks == 0) {
        return json_null();
    }
    json_t *const item = json_object();
    set_count(item, "peak_bytes", limits.peak_bytes);
    set_count(item, "blocks", limits.blocks);
    set_count(item, "smallest", limits.smallest);
    set_count(item, "largest", limits.largest);
    set(item, "request_alignment", count_or_null(limits.alignment != 0, limits.alignment));
    return item;
}

static json_t *describe_plan(const bound_plan *plan)
{
    if (!bound_plan_fits(plan)) {
        return json_null();
    }
    json_t *const item = json_object();
    set_count(item, "ram_bytes", bound_plan_bytes(plan));
    set_count(item, "pool_bytes", plan->pool_bytes);
    set_count(item, "heap_bytes", plan->heap_bytes);
    set(item, "heap_limits", describe_heap_limits(plan->heap));
    set(item, "rows", json_array());
    for (size_t i = 0; i < plan->pools.count; i++) {
        const allot_slab_row row = plan->pools.rows[i];
        append(item, "rows",
               json_pack("{s:I, s:I}", "bytes", (json_int_t)row.bytes, "count",
                         (json_int_t)row.count));
    }
    return item;
}

static json_t *describe_steps(const bounds *found)
{
    return found->steps == 0 ? json_null()
                             : json_pack("{s:I, s:I}", "bytes", (json_int_t)found->stepped_bytes,
                                         "steps", (json_int_t)found->steps);
}

json_t *report_bound_json(const bound_report *report)
{
    const bounds *const found = &report->found;
    json_t *const root = json_object();
    set(root, "heap_bytes", count_or_null(bound_heap_fits(found->heap_bytes), found->heap_bytes));
    set(root, "heap_in_steps", describe_steps(found));
    report_target_json(root, found->target);
    set(root, "limits", describe_heap_limits(found->totals));
    set(root, "plan", describe_plan(bounds_plan(found)));
    set(root, "plan_from_totals", describe_plan(&found->by_totals));
    set_count(root, "o1heap_bytes", bound_of_o1heap(found->totals));
    set_count(root, "sqlite_bytes", bound_of_sqlite(found->totals));
    set(root, "traces", json_array());
    for (size_t i = 0; i < report->traces.count; i++) {
        const trace_log *const trace = &report->traces.each[i];
        append(root, "traces",
               json_pack("{s:o, s:o}", "trace", path_or_null(trace->name), "caveats",
                         report_caveats_json(trace)));
    }
    return root;
}
