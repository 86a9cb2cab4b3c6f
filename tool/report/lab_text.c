#include "lab/map.h"
#include "report/flow.h"
#include "report/lab.h"
#include "report/number.h"
#include "report/phrase.h"

#include <inttypes.h>

/// The columns at which the parts of a step start.
enum {
    NOTE_COLUMN = 4,
    LANE_COLUMN = 14,
    DETAIL_COLUMN = 30,
};

void report_experiments_text(FILE *out)
{
    fputs("Experiments, each run on the real allocators and shown step by step:\n\n", out);
    for (const lab_script *script = lab_experiments; script->name != NULL; script++) {
        fprintf(out, "  %-15s%s\n", script->name, script->summary);
    }
    fputs("\nRun one with `allot lab NAME`, or a short trace of your own with `allot lab FILE`.\n",
          out);
}

static const char *label_of(const lab_lane *lane)
{
    return lane->kind == &heap_kind ? "Allot" : lane->kind->name;
}

static void print_label(FILE *out, const char *label)
{
    fprintf(out, "%*s%-*s", NOTE_COLUMN, "", LANE_COLUMN - NOTE_COLUMN, label);
}

static phrase describe_outcome(const lab_call *call, const lab_step *step)
{
    static const char *const verbs[] = {[LAB_ALLOC] = "returns",
                                        [LAB_REALLOC] = "returns",
                                        [LAB_FREE] = "frees",
                                        [LAB_WRITE] = "writes"};
    const char *verb = step->outcome == LAB_IGNORED ? "ignores" : verbs[call->action];
    verb = step->outcome == LAB_REFUSED && call->action == LAB_FREE ? "refuses" : verb;
    return step->has_address ? phrase_of("%s %+" PRId64, verb, step->address)
                             : phrase_of("%s NULL", verb);
}

static void print_header(FILE *out, const lab_header *header)
{
    fprintf(out, "header at +%" PRIu32 ": ", header->offset);
    if (header->link_state == LAB_LINK_NULL) {
        fputs("link NULL, size ", out);
    } else if (header->link_state == LAB_LINK_OFFSET) {
        fprintf(out, "link +%" PRIu32 ", size ", header->link);
    } else if (header->link_state == LAB_LINK_WILD) {
        fprintf(out, "link 0x%08" PRIx32 ", size ", header->link);
    }
    if (header->has_word) {
        fprintf(out, "0x%08" PRIx32, header->word);
    } else {
        fprintf(out, "end +%" PRIu32, header->offset + header->bytes);
    }
    if (header->state == LAB_HEADER_DAMAGED) {
        fputs(" (damaged)", out);
    } else {
        fprintf(out, " (%s, %" PRIu32 " bytes)", header->state == LAB_HEADER_USED ? "used" : "free",
                header->bytes);
    }
}

/// Says what a stray write has hit.
static phrase describe_target(const lab_lane *lane, const lab_step *step)
{
    lab_text owner = {"a free block"};
    for (uint32_t block = 0; block < LAB_MAX_CALLS; block++) {
        if (lab_extent_holds(step->held[block].extent, step->address)) {
            owner = lab_block_name(block);
        }
    }
    return phrase_of("the word lands in the %s of %s",
                     step->address - step->header.offset < lane->header_bytes ? "header"
                                                                              : "padding",
                     owner.text);
}

static void print_holes(FILE *out, const lab_lane *lane, const lab_step *step)
{
    phrase item = {{0}};
    if (step->has_search) {
        item = phrase_of("%*ssearched %" PRIu32, LANE_COLUMN, "", step->searched);
    }
    const bool is_list = lane->kind->searches;
    flow text = flow_begin(out, item.text, DETAIL_COLUMN);
    flow_item(&text, is_list ? "free list:" : "free:");
    for (size_t i = 0; i < step->holes.count; i++) {
        const lab_extent hole = step->holes.extents[i];
        const char *const comma = i + 1 < step->holes.count ? "," : "";
        item = phrase_of("%" PRIu32 " at +%" PRIu32 "%s", hole.bytes, hole.offset,
                         is_list ? " ->" : comma);
        flow_item(&text, item.text);
    }
    if (step->holes.is_broken) {
        flow_item(&text, "(a broken link)");
    } else if (is_list || step->holes.count == 0) {
        flow_item(&text, is_list ? "end" : "nothing");
    }
    if (step->holes.count > 1) {
        item = phrase_of("(%zu in all)", step->free_bytes);
        flow_item(&text, item.text);
    }
    flow_end(&text);
}

static void print_lane_step(FILE *out, const lab_lane *lane, const lab_call *call,
                            const lab_step *step, uint32_t scale)
{
    static const char *const endings[] = {
        [LAB_CRASHED] = "CRASHES: the call touched memory outside the heap",
        [LAB_HUNG] = "HANGS: the call never returns",
        [LAB_SKIPPED] = "is no longer running",
    };
    print_label(out, label_of(lane));
    if (lab_step_is_fatal(step)) {
        fprintf(out, "%s\n", endings[step->outcome]);
        return;
    }
    if (step->has_header) {
        fprintf(out, "%-*s ", DETAIL_COLUMN - LANE_COLUMN - 1, describe_outcome(call, step).text);
        print_header(out, &step->header);
    } else {
        fputs(describe_outcome(call, step).text, out);
    }
    fputc('\n', out);

    if (call->action == LAB_WRITE) {
        flow_paragraph(out, LANE_COLUMN, describe_target(lane, step).text);
    }
    if (step->outcome == LAB_REFUSED) {
        fprintf(out, "%*sREPORTS ALLOT_FAULT_%s, and changes nothing\n", LANE_COLUMN, "",
                lab_fault_name(step->fault));
    } else if (step->fails_check && step->header.state == LAB_HEADER_DAMAGED) {
        flow_paragraph(out, LANE_COLUMN, "allot_heap_check would now return false");
    }
    if (step->outcome == LAB_FAILED && lane->kind == &heap_kind) {
        fprintf(out, "%*sRECORDS the failure: %zu bytes wanted, %zu free\n", LANE_COLUMN, "",
                step->last_failure.bytes, step->last_failure.free_bytes);
    }
    print_holes(out, lane, step);
    fprintf(out, "%*s%s\n", LANE_COLUMN, "", lab_draw_map(lane, step, scale).text);
}

static void print_step(FILE *out, const lab_result *result, size_t index, uint32_t scale)
{
    const lab_call *const call = &result->script->calls[index];
    fprintf(out, "\n%2zu. %s", index + 1, lab_call_text(call).text);
    if (call->origin != NULL) {
        fprintf(out, "    // line %" PRIu32 ", ID %s", call->origin->line,
                trace_format_id(call->origin).text);
    }
    fputc('\n', out);
    for (size_t i = 0; i < result->lane_count; i++) {
        print_lane_step(out, &result->lanes[i], call, &result->lanes[i].steps[index], scale);
    }
    if (call->note != NULL) {
        flow text = flow_begin(out, "    *", NOTE_COLUMN + 2);
        flow_words(&text, call->note);
        flow_end(&text);
    }
}

/// Lists the calls from `index` on that set the scene. Returns the index after them.
static size_t print_setup(FILE *out, const lab_script *script, size_t index)
{
    fputc('\n', out);
    flow text = flow_begin(out, phrase_of("%2zu.", index + 1).text, NOTE_COLUMN);
    for (; index < script->call_count && script->calls[index].is_setup; index++) {
        flow_item(&text, phrase_of("%s;", lab_call_text(&script->calls[index]).text).text);
    }
    flow_end(&text);
    return index;
}

static void print_table(FILE *out, const lab_table *table)
{
    fputc('\n', out);
    flow_paragraph(out, 0, table->caption);
    fprintf(out, "\n    %-26s%5s%6s   Map\n", table->heading, "Takes", "Lost");
    for (size_t i = 0; i < table->row_count; i++) {
        const lab_row *const row = &table->rows[i];
        fprintf(out, "    %-26s%5zu%6zu   %s\n", row->label, row->bytes, row->lost_bytes, row->map);
    }
}

static void print_key(FILE *out, const lab_result *result, uint32_t scale)
{
    const bool has_misuse = result->script->has_misuse;
    fputc('\n', out);
    for (size_t i = 0; i < result->lane_count; i++) {
        const lab_lane *const lane = &result->lanes[i];
        print_label(out, label_of(lane));
        fprintf(out, "%s for blocks, in %s %s%s\n", counted(lane->room_bytes, "byte").text,
                lane->kind->container, grouped(lane->memory_bytes).text,
                has_misuse && lane->kind == &heap_4_kind ? ", without configASSERT" : "");
    }
    print_label(out, "Offsets");
    fputs("+N counts bytes from the start of the first block, header included\n", out);
    print_label(out, "Maps");
    fprintf(out, "%s a character: `Aaa` is block a, `.` is free, and `|` is the end\n",
            counted(scale, "byte").text);
    if (has_misuse) {
        print_label(out, "");
        fputs("`!` is in use but also free or in another block; `?` is lost\n", out);
    }
}

void report_lab_text(FILE *out, const lab_result *result)
{
    const lab_script *const script = result->script;
    const uint32_t scale = lab_map_scale(result);
    fprintf(out, "%s\n%s\n", script->name, script->summary);
    if (script->introduction != NULL) {
        fputc('\n', out);
        flow_paragraph(out, 0, script->introduction);
    }
    if (result->table.row_count != 0) {
        print_table(out, &result->table);
    }
    print_key(out, result, scale);
    for (size_t index = 0; index < script->call_count;) {
        if (script->calls[index].is_setup) {
            index = print_setup(out, script, index);
        } else {
            print_step(out, result, index++, scale);
        }
    }
}
