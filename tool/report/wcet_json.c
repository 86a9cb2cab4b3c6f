#include "report/wcet.h"

#include "report/json.h"

static json_t *figure_json(const function_bounds *bounds, uint32_t figure, uint64_t count)
{
    return count_or_null((bounds->unbounded & figure) == 0, count);
}

static json_t *remark_json(const wcet_results *results, remark note)
{
    const source_place *place = place_of_remark(results, note);
    json_t *object = json_pack(
        "{s:s, s:I, s:o, s:o, s:o}", "kind", words_for(note.kind).key, "address",
        (json_int_t)note.address, "function", text_or_null(place->function.text), "file",
        text_or_null(place->file.text), "line", count_or_null(place->line != 0, place->line));
    if (note.turns != 0) {
        set_count(object, "turns", note.turns);
    }
    if (note.unbounded != 0) {
        set(object, "figures", json_array());
    }
    static const char *const figures[] = {"time", "stack", "masked"};
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        if ((note.unbounded >> i & 1U) != 0) {
            append(object, "figures", json_string(figures[i]));
        }
    }
    return object;
}

static const char *list_for(remark note)
{
    if (note.unbounded != 0) {
        return "unbounded";
    }
    return note.kind == REMARK_BOUNDED_LOOP ? "bounded_loops" : "excluded";
}

static json_t *function_json(const wcet_results *results, const bounded_function *each)
{
    const function_bounds *bounds = &each->bounds;
    json_t *object =
        json_pack("{s:s, s:I, s:b, s:o, s:o, s:o, s:o, s:o, s:[], s:[], s:[], s:s}", "function",
                  elf_name_of(each->function->raw_name).text, "address",
                  (json_int_t)address_at(each->function->entry), "bounded", bounds->unbounded == 0,
                  "instructions", figure_json(bounds, FIGURE_TIME, bounds->time.instructions),
                  "cycles", figure_json(bounds, FIGURE_TIME, bounds->time.cycles), "stack_bytes",
                  figure_json(bounds, FIGURE_STACK, bounds->stack_bytes), "masked_instructions",
                  figure_json(bounds, FIGURE_MASKED, bounds->masked.instructions), "masked_cycles",
                  figure_json(bounds, FIGURE_MASKED, bounds->masked.cycles), "unbounded",
                  "excluded", "bounded_loops", "model", "Cortex-M4, without wait states or caches");
    for (size_t i = 0; i < bounds->remark_count; i++) {
        const remark note = bounds->remarks[i];
        append(object, list_for(note), remark_json(results, note));
    }
    return object;
}

json_t *report_wcet_json(const wcet_results *results)
{
    json_t *root = json_array();
    for (size_t i = 0; i < results->count; i++) {
        push(root, function_json(results, &results->functions[i]));
    }
    return root;
}
