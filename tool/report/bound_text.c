#include "report/bound.h"
#include "report/caveats.h"
#include "report/flow.h"
#include "report/number.h"

#include <inttypes.h>

phrase describe_limits(heap_limits limits)
{
    phrase words =
        phrase_of("at most %s in %s, of %s to %s each", counted(limits.peak_bytes, "byte").text,
                  counted(limits.blocks, "block").text, grouped(limits.smallest).text,
                  counted(limits.largest, "byte").text);
    if (limits.alignment != 0) {
        say(&words, ", aligned to at most %s", grouped(limits.alignment).text);
    }
    return words;
}

static void print_figure(FILE *out, const char *label, uint64_t bytes, heap_limits totals,
                         const char *remark)
{
    const phrase note = phrase_of("%6.2f times the peak%s",
                                  (double)bytes / (double)greater_of(totals.peak_bytes, 1), remark);
    print_bytes_row(out, label, bytes, note.text);
}

static void print_too_large(FILE *out, const char *label)
{
    fprintf(out, "  %-17sover 1 GiB, the most there can be\n", label);
}

static bool has_pools(const bound_plan *plan)
{
    return plan->pools.count > 1 || plan->pools.rows[0].count != 0;
}

static void print_plan_figure(FILE *out, const char *label, const bound_plan *plan,
                              heap_limits totals, const char *remark)
{
    if (!has_pools(plan)) {
        return;
    }
    if (bound_plan_fits(plan)) {
        print_figure(out, label, bound_plan_bytes(plan), totals, remark);
    } else {
        print_too_large(out, label);
    }
}

static void print_figures(FILE *out, const bounds *found)
{
    const heap_limits totals = found->totals;
    fprintf(out, "With %s,\nno order of calls can fail in:\n\n", describe_limits(totals).text);
    if (bound_heap_fits(found->heap_bytes)) {
        print_figure(out, "The heap alone", found->heap_bytes, totals, "");
    } else {
        print_too_large(out, "The heap alone");
    }
    if (found->steps != 0) {
        print_figure(out, "Heap in steps", found->stepped_bytes, totals, ", if asked as below");
    }
    print_plan_figure(out, "Pools", &found->by_totals, totals, "");
    if (found->has_classes) {
        print_plan_figure(out, "Pools, by class", &found->by_class, totals,
                          ", if each count below holds");
    }
    fputs("\nThe formulas of other allocators, for the same peak:\n\n", out);
    print_figure(out, "o1heap", bound_of_o1heap(totals), totals, "");
    print_figure(out, "SQLite's memsys5", bound_of_sqlite(totals), totals,
                 ", before it rounds requests up");
}

static void print_assertion(FILE *out, heap_limits totals)
{
    fprintf(out,
            "\nFor the heap alone, with <allot/bound.h>:\n\n"
            "    _Static_assert(sizeof memory >= ALLOT_HEAP_%sBOUND(%" PRIu64 ", %" PRIu64
            ", %" PRIu64 ", %" PRIu64,
            totals.alignment != 0 ? "ALIGNED_" : "", totals.peak_bytes, totals.blocks,
            totals.smallest, totals.largest);
    if (totals.alignment != 0) {
        fprintf(out, ", %" PRIu64, totals.alignment);
    }
    fputs("), \"too small\");\n", out);
}

static void print_steps(FILE *out, uint32_t steps)
{
    fputs("\nFor the heap in steps, never realloc, and make each request as:\n\n"
          "    allot_heap_alloc(heap, allot_heap_step_up(",
          out);
    for (uint32_t rest = steps; rest != 0; rest &= rest - 1) {
        fprintf(out, "%s%" PRIu32, rest == steps ? "" : " | ", rest & (0U - rest));
    }
    fputs(", bytes))\n", out);
}

static void print_rows(FILE *out, const bound_plan *plan)
{
    fprintf(out, "\n  %16s%11s\n", "Sizes", "Slots");
    uint64_t least = 0;
    for (size_t i = 0; i < plan->pools.count; i++) {
        const allot_slab_row row = plan->pools.rows[i];
        fprintf(out, "  %6s to %6s%11s\n", grouped(least).text, grouped(row.bytes).text,
                grouped(row.count).text);
        least = row.bytes + 1U;
    }
    const phrase words =
        phrase_of("The pools take %s, and the heap beside them %s: %s.",
                  counted(plan->pool_bytes, "byte").text, grouped(plan->heap_bytes).text,
                  plan->heap.blocks == 0 ? "the least, since it gets no request"
                                         : describe_limits(plan->heap).text);
    fputc('\n', out);
    flow_paragraph(out, 0, words.text);
    if (plan->heap.blocks != 0) {
        fputs(BOUND_HEAP_KEEPS "\n", out);
    }
}

static void print_plan(FILE *out, const bound_report *report)
{
    const bound_plan *const plan = bounds_plan(&report->found);
    if (!bound_plan_fits(plan)) {
        fputs("\nThere is no plan to write: its pools or its heap would be over 1 GiB.\n", out);
        return;
    }
    if (has_pools(plan)) {
        print_rows(out, plan);
    } else {
        fputs("\nNo pool helps: any block could be the heap's, which alone serves aligned requests "
              "and those\nabove 32 KiB.\n",
              out);
    }
    if (report->header_path != NULL) {
        fprintf(out, "Wrote %s. Name it in ALLOT_PLAN_HEADER.\n", report->header_path);
    } else if (has_pools(plan)) {
        fputs("To write them as a C header, add -o plan.h.\n", out);
    }
}

static void print_scope(FILE *out, const bound_report *report)
{
    phrase words = {""};
    if (report->traces.count != 0) {
        say(&words,
            "The limits are what was traced, with a --margin of %" PRIu32
            "%%. That the program always keeps to them is for you to show. ",
            report->margin_percent);
    }
    const engine_target target = report->found.target;
    say(&words,
        "A realloc counts as its old and its new block together. This is for "
        "ALLOT_ALIGNMENT=%" PRIu32 " and ALLOT_CHECKS=%" PRIu32 "%s, in one piece of memory.",
        target.alignment, target.checks,
        target.checks == 2 ? " (with the default quarantine and owners), one caller at a time"
                           : "");
    fputc('\n', out);
    flow_paragraph(out, 0, words.text);
    report_all_caveats(out, report->traces);
}

void report_bound_text(FILE *out, const bound_report *report)
{
    print_figures(out, &report->found);
    if (bound_heap_fits(report->found.heap_bytes)) {
        print_assertion(out, report->found.totals);
    }
    if (report->found.steps != 0) {
        print_steps(out, report->found.steps);
    }
    print_plan(out, report);
    print_scope(out, report);
}
