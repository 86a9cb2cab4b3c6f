#include "report/caveats.h"
#include "report/compare.h"
#include "report/json.h"
#include "report/scope.h"

static void add_figures(json_t *item, const comparison *result, const comparison_row *row)
{
    const allocator_kind *const kind = row->setup.kind;
    set_count(item, "ram_bytes", row->ram_bytes);
    set_count(item, "heap_bytes", row->heap_bytes);
    set_count(item, "requested_bytes", row->requested_bytes);
    set_count(item, "header_bytes", row->header_bytes);
    set_count(item, "padding_bytes", row->padding_bytes);
    set_count(item, "hole_bytes", row->hole_bytes);
    set(item, "longest_search", count_or_null(kind != &bitmap_kind, row->longest_search));
    if (kind == &planned_kind) {
        set(item, "pooled_share", json_real(result->pooled_share));
    }
}

static json_t *describe_row(const comparison *result, const comparison_row *row)
{
    const bool fits = row->status == REPLAY_SERVED;
    json_t *const item =
        json_pack("{s:s, s:s, s:s}", "allocator", row->setup.kind->name, "outcome",
                  fits ? "fits" : "cannot_serve", "note", compare_note(result, row).text);
    if (row->setup.unit_bytes != 0) {
        set_count(item, "unit_bytes", row->setup.unit_bytes);
    }
    if (fits) {
        add_figures(item, result, row);
    }
    return item;
}

json_t *report_compare_json(const comparison *result)
{
    const trace_log *const trace = result->trace;
    json_t *const root = json_object();
    set(root, "trace", path_or_null(trace->name));
    set_count(root, "events", trace->event_count);
    set_count(root, "peak_requested_bytes", trace->peak_live_bytes);
    if (result->recorded_bytes != 0) {
        set_count(root, "recorded_span_bytes", result->recorded_bytes);
    }
    report_target_json(root, result->rows[ALLOCATOR_HEAP].setup.target);
    set(root, "allocators", json_array());
    for (size_t i = 0; i < COMPARISON_ROWS; i++) {
        append(root, "allocators", describe_row(result, &result->rows[i]));
    }
    set(root, "advice", json_string(compare_advice(result).text));
    set(root, "caveats", report_caveats_json(trace));
    return root;
}
