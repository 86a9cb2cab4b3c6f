#include "report/caveats.h"
#include "report/compare.h"
#include "report/json.h"
#include "report/size.h"

static bool describe_figures(json_t *item, const comparison *result, const comparison_row *row)
{
    const allocator_kind *const kind = row->setup.kind;
    return set_count(item, "ram_bytes", row->ram_bytes) &&
           set_count(item, "heap_bytes", row->heap_bytes) &&
           set_count(item, "requested_bytes", row->requested_bytes) &&
           set_count(item, "header_bytes", row->header_bytes) &&
           set_count(item, "padding_bytes", row->padding_bytes) &&
           set_count(item, "hole_bytes", row->hole_bytes) &&
           (kind == &bitmap_kind ? set(item, "longest_search", json_null())
                                 : set_count(item, "longest_search", row->longest_search)) &&
           (kind != &planned_kind || set(item, "pooled_share", json_real(result->pooled_share)));
}

static json_t *describe_row(const comparison *result, const comparison_row *row)
{
    static const char *const outcomes[] = {
        [REPLAY_SERVED] = "fits",
        [REPLAY_REFUSED] = "cannot_serve",
    };
    json_t *const item = json_pack("{s:s, s:s, s:s}", "allocator", row->setup.kind->name, "outcome",
                                   outcomes[row->status], "note", compare_note(result, row).text);
    return if_complete(
        item,
        (row->setup.unit_bytes == 0 || set_count(item, "unit_bytes", row->setup.unit_bytes)) &&
            (row->status != REPLAY_SERVED || describe_figures(item, result, row)));
}

bool report_compare_json(FILE *out, const comparison *result)
{
    const trace_log *const trace = result->trace;
    // A path that is not UTF-8 has no form in JSON, and becomes null.
    json_t *const root = json_pack("{s:o?}", "trace", json_string(trace->name));
    bool complete = set_count(root, "events", trace->event_count) &&
                    set_count(root, "peak_requested_bytes", trace->peak_live_bytes) &&
                    (result->recorded_bytes == 0 ||
                     set_count(root, "recorded_span_bytes", result->recorded_bytes)) &&
                    report_target_json(root, result->rows[ALLOCATOR_HEAP].setup.target) &&
                    set(root, "allocators", json_array());
    for (size_t i = 0; complete && i < COMPARISON_ROWS; i++) {
        complete = append(root, "allocators", describe_row(result, &result->rows[i]));
    }
    complete = complete && set(root, "advice", json_string(compare_advice(result).text)) &&
               set(root, "caveats", report_caveats_json(trace));
    return write_json(out, if_complete(root, complete));
}
