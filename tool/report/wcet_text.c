#include "report/wcet.h"

#include "report/flow.h"
#include "report/number.h"

#include <string.h>
#include <sys/param.h>

enum {
    WIDEST_NAME = 40
};

static number_text figure_text(const function_bounds *bounds, uint32_t figure, uint64_t count)
{
    return (bounds->unbounded & figure) != 0 ? (number_text){"no bound"} : grouped(count);
}

static void print_table(FILE *out, const wcet_results *results)
{
    size_t width = strlen("Function");
    for (size_t i = 0; i < results->count; i++) {
        width = MAX(width, MIN(strlen(results->functions[i].function->raw_name), WIDEST_NAME));
    }
    static const char row[] = "%-*s  %12s  %10s  %11s  %13s\n";
    fprintf(out, row, (int)width, "Function", "Instructions", "Cycles", "Stack bytes",
            "Masked cycles");
    for (size_t i = 0; i < results->count; i++) {
        const function_bounds *bounds = &results->functions[i].bounds;
        fprintf(out, row, (int)width, elf_name_of(results->functions[i].function->raw_name).text,
                figure_text(bounds, FIGURE_TIME, bounds->time.instructions).text,
                figure_text(bounds, FIGURE_TIME, bounds->time.cycles).text,
                figure_text(bounds, FIGURE_STACK, bounds->stack_bytes).text,
                figure_text(bounds, FIGURE_MASKED, bounds->masked.cycles).text);
    }
}

static void print_remark(FILE *out, const source_place *place, remark note)
{
    const bool is_function = note.kind == REMARK_FAULT_HANDLER || note.kind == REMARK_HOOK;
    fprintf(out, "  0x%08x  %s", note.address, words_for(note.kind).phrase);
    if (note.turns != 0) {
        fprintf(out, " of at most %s", counted(note.turns, "turn").text);
    }
    if (place->function.text[0] != '\0') {
        fprintf(out, is_function ? " %s" : " in %s", place->function.text);
    }
    if (place->line != 0) {
        fprintf(out, " (%s:%u)", place->file.text, place->line);
    }
    fputc('\n', out);
}

/// In a long listing, callers would repeat their callees' obstacles over and over.
static void print_obstacles(FILE *out, const wcet_results *results, const bounded_function *each)
{
    const size_t most = results->is_whole_program ? 3 : SIZE_MAX;
    const function_bounds *bounds = &each->bounds;
    size_t count = 0;
    fprintf(out, "\nNo bound for %s, because of:\n", elf_name_of(each->function->raw_name).text);
    for (size_t i = 0; i < bounds->remark_count; i++) {
        const remark note = bounds->remarks[i];
        if (note.unbounded != 0 && count++ < most) {
            print_remark(out, place_of_remark(results, note), note);
        }
    }
    if (count > most) {
        fprintf(out, "  and %s more: name the function to see them\n", grouped(count - most).text);
    }
}

static void print_kinds(FILE *out, const wcet_results *results, const char *heading,
                        remark_kind first, remark_kind last)
{
    for (size_t i = 0; i < results->remark_count; i++) {
        const located_remark *each = &results->remarks[i];
        if (each->remark.kind >= first && each->remark.kind <= last) {
            fputs(heading, out);
            heading = "";
            print_remark(out, &each->place, each->remark);
        }
    }
}

void report_wcet_text(FILE *out, const wcet_results *results)
{
    print_table(out, results);
    for (size_t i = 0; i < results->count; i++) {
        if (results->functions[i].bounds.unbounded != 0) {
            print_obstacles(out, results, &results->functions[i]);
        }
    }
    print_kinds(out, results, "\nCounted in full:\n", REMARK_BOUNDED_LOOP, REMARK_BOUNDED_LOOP);
    print_kinds(out, results, "\nExcluded:\n", REMARK_FAULT_HANDLER, REMARK_TRAP);
    fputc('\n', out);
    flow_paragraph(out, 0, cycle_model_words);
}
