#include "report/compare.h"
#include "report/flow.h"
#include "report/number.h"
#include "report/scope.h"

static number_text search_of(const comparison_row *row)
{
    if (row->setup.kind->searches) {
        return counted(row->longest_search, "hole");
    }
    return row->setup.kind == &bitmap_kind ? (number_text){"linear"} : (number_text){"none"};
}

static void print_row(FILE *out, const comparison *result, const comparison_row *row)
{
    fprintf(out, "  %-9s", row->setup.kind->name);
    if (row->status != REPLAY_SERVED) {
        fprintf(out, "%14s\n", "cannot serve");
        return;
    }
    char times[32] = "-";
    if (result->trace->peak_live_bytes != 0) {
        snprintf(times, sizeof times, "%.2f",
                 (double)row->ram_bytes / (double)result->trace->peak_live_bytes);
    }
    fprintf(out, "%14s%9s%13s%14s%14s%17s\n", grouped(row->ram_bytes).text, times,
            grouped(row->header_bytes).text, grouped(row->padding_bytes).text,
            grouped(row->hole_bytes).text, search_of(row).text);
}

void report_compare_text(FILE *out, const comparison *result)
{
    const trace_log *const trace = result->trace;
    fprintf(out, "%s has %s, and peaks at %s requested.\n\n", trace->name,
            counted(trace->event_count, "event").text,
            counted(trace->peak_live_bytes, "byte").text);
    fprintf(out, "  %-9s%14s%9s%13s%14s%14s%17s\n", "", "RAM needed", "x peak", "Headers",
            "Padding", "Holes", "Longest search");
    for (size_t i = 0; i < COMPARISON_ROWS; i++) {
        print_row(out, result, &result->rows[i]);
    }
    fputs("\n  The peak, headers, padding and holes add up to the RAM. Headers include the "
          "allocator's state.\n",
          out);
    for (size_t i = 0; i < COMPARISON_ROWS; i++) {
        const phrase note = compare_note(result, &result->rows[i]);
        if (note.text[0] != '\0') {
            fprintf(out, "  %s: %s.\n", result->rows[i].setup.kind->name, note.text);
        }
    }
    report_scope_text(out, (trace_group){trace, 1}, &result->rows[ALLOCATOR_HEAP].setup);
    fputc('\n', out);
    flow_paragraph(out, 0, compare_advice(result).text);
}
