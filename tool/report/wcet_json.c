#include "report/wcet.h"

#include "report/json.h"

static json_t *figure_json(const function_bounds *bounds, uint32_t figure, uint64_t count)
{
    return (bounds->unbounded & figure) != 0 ? json_null() : json_integer((json_int_t)count);
}

static const char *if_known(const elf_name *name)
{
    return name->text[0] == '\0' ? NULL : name->text;
}

static json_t *remark_json(const wcet_results *results, remark note)
{
    const source_place *place = place_of_remark(results, note);
    json_t *object = json_pack("{s:s, s:I, s:s?, s:s?, s:o}", "kind", words_for(note.kind).key,
                               "address", (json_int_t)note.address, "function",
                               if_known(&place->function), "file", if_known(&place->file), "line",
                               place->line == 0 ? json_null() : json_integer(place->line));
    bool is_complete = note.turns == 0 || set_count(object, "turns", note.turns);
    static const char *const figures[] = {"time", "stack", "masked"};
    is_complete = is_complete && (note.unbounded == 0 || set(object, "figures", json_array()));
    for (uint32_t i = 0; i < 3 && is_complete; i++) {
        is_complete =
            (note.unbounded >> i & 1U) == 0 || append(object, "figures", json_string(figures[i]));
    }
    return if_complete(object, is_complete);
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
    bool is_complete = true;
    for (size_t i = 0; i < bounds->remark_count && is_complete; i++) {
        const remark note = bounds->remarks[i];
        is_complete = append(object, list_for(note), remark_json(results, note));
    }
    return if_complete(object, is_complete);
}

bool report_wcet_json(FILE *out, const wcet_results *results)
{
    json_t *root = json_array();
    bool is_complete = true;
    for (size_t i = 0; i < results->count && is_complete; i++) {
        is_complete =
            json_array_append_new(root, function_json(results, &results->functions[i])) == 0;
    }
    return write_json(out, if_complete(root, is_complete));
}
