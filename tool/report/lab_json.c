#include "lab/map.h"
#include "report/json.h"
#include "report/lab.h"

json_t *report_experiments_json(void)
{
    json_t *const root = json_pack("{s:[]}", "experiments");
    for (const lab_script *script = lab_experiments; script->name != NULL; script++) {
        append(root, "experiments",
               json_pack("{s:s, s:s}", "name", script->name, "summary", script->summary));
    }
    return root;
}

static json_t *describe_header(const lab_header *header)
{
    static const char *const states[] = {
        [LAB_HEADER_USED] = "used", [LAB_HEADER_FREE] = "free", [LAB_HEADER_DAMAGED] = "damaged"};
    json_t *const object = json_pack("{s:I, s:s}", "offset", (json_int_t)header->offset, "state",
                                     states[header->state]);
    if (header->state != LAB_HEADER_DAMAGED) {
        set_count(object, "bytes", header->bytes);
    }
    if (header->has_word) {
        set_count(object, "size_word", header->word);
    }
    const lab_link_state link = header->link_state;
    if (link != LAB_NO_LINK) {
        set(object, link == LAB_LINK_WILD ? "wild_link" : "link",
            count_or_null(link != LAB_LINK_NULL, header->link));
    }
    return object;
}

static void add_state(json_t *object, const lab_lane *lane, const lab_step *step, uint32_t scale)
{
    set(object, "offset", step->has_address ? json_integer(step->address) : json_null());
    if (step->outcome == LAB_REFUSED) {
        set(object, "fault", json_string(lab_fault_name(step->fault)));
    }
    if (step->has_header) {
        set(object, "header", describe_header(&step->header));
    }
    if (step->has_search) {
        set_count(object, "searched", step->searched);
    }
    if (step->fails_check) {
        set(object, "fails_check", json_true());
    }
    if (step->holes.is_broken) {
        set(object, "list_is_broken", json_true());
    }
    set_count(object, "free_bytes", step->free_bytes);
    set(object, "map", json_string(lab_draw_map(lane, step, scale).text));
    set(object, "holes", json_array());
    for (size_t i = 0; i < step->holes.count; i++) {
        const lab_extent hole = step->holes.extents[i];
        append(object, "holes",
               json_pack("{s:I, s:I}", "offset", (json_int_t)hole.offset, "bytes",
                         (json_int_t)hole.bytes));
    }
}

static json_t *describe_lane_step(const lab_lane *lane, const lab_step *step, uint32_t scale)
{
    static const char *const outcomes[] = {
        [LAB_DONE] = "done",       [LAB_FAILED] = "failed",   [LAB_IGNORED] = "ignored",
        [LAB_REFUSED] = "refused", [LAB_CRASHED] = "crashed", [LAB_HUNG] = "hung",
        [LAB_SKIPPED] = "skipped",
    };
    json_t *const object = json_pack("{s:s}", "outcome", outcomes[step->outcome]);
    if (!lab_step_is_fatal(step)) {
        add_state(object, lane, step, scale);
    }
    return object;
}

static json_t *describe_step(const lab_result *result, size_t index, uint32_t scale)
{
    const lab_call *const call = &result->script->calls[index];
    json_t *const object =
        json_pack("{s:s, s:s*}", "call", lab_call_text(call).text, "note", call->note);
    if (call->origin != NULL) {
        set_count(object, "line", call->origin->line);
        set(object, "id", json_string(trace_format_id(call->origin).text));
    }
    for (size_t i = 0; i < result->lane_count; i++) {
        const lab_lane *const lane = &result->lanes[i];
        set(object, lane->kind->name, describe_lane_step(lane, &lane->steps[index], scale));
    }
    return object;
}

json_t *report_lab_json(const lab_result *result)
{
    const uint32_t scale = lab_map_scale(result);
    json_t *const root =
        json_pack("{s:o, s:I, s:[], s:[], s:[]}", "name", path_or_null(result->script->name),
                  "map_scale_bytes", (json_int_t)scale, "allocators", "table", "steps");
    for (size_t i = 0; i < result->lane_count; i++) {
        const lab_lane *const lane = &result->lanes[i];
        append(root, "allocators",
               json_pack("{s:s, s:I, s:I}", "name", lane->kind->name, "heap_bytes",
                         (json_int_t)lane->memory_bytes, "room_bytes",
                         (json_int_t)lane->room_bytes));
    }
    for (size_t i = 0; i < result->table.row_count; i++) {
        const lab_row *const row = &result->table.rows[i];
        append(root, "table",
               json_pack("{s:s, s:I, s:I, s:s}", "label", row->label, "bytes",
                         (json_int_t)row->bytes, "lost_bytes", (json_int_t)row->lost_bytes, "map",
                         row->map));
    }
    for (size_t i = 0; i < result->script->call_count; i++) {
        append(root, "steps", describe_step(result, i, scale));
    }
    return root;
}
