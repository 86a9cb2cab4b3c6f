#include "report/flow.h"
#include "report/number.h"
#include "report/phrase.h"
#include "report/plan.h"
#include "report/scope.h"

#include <inttypes.h>

static size_t pool_count(const pool_table *pools)
{
    size_t count = 0;
    for (size_t i = 0; i < pools->count; i++) {
        count += pools->rows[i].count != 0;
    }
    return count;
}

static void print_headline(FILE *out, const plan_report *report)
{
    const size_report *const size = &report->size;
    const size_t pools = pool_count(size->setup->pools);
    if (pools == 0) {
        fputs("No pool is worth its RAM: use the heap alone, or allow more with --extra-ram.\n\n",
              out);
        return;
    }
    fprintf(out, "%s %s %s of the requests.", counted(pools, "pool").text,
            pools == 1 ? "serves" : "serve", percent(plan_share(&report->usage)).text);
    if (report->heap_alone_bytes != 0) {
        const size_t ram_bytes =
            size->advice.smallest.heap_bytes + allocator_pool_bytes(size->setup);
        fprintf(out, " With a heap, that needs %s the heap alone.",
                relative(ram_bytes, report->heap_alone_bytes).text);
    }
    fputs("\n\n", out);
}

static void print_pools(FILE *out, const plan_report *report)
{
    const allocator_setup *const setup = report->size.setup;
    const plan_usage *const usage = &report->usage;
    if (pool_count(setup->pools) == 0) {
        return;
    }
    fprintf(out, "  %16s%11s%11s%13s\n", "Sizes", "Slots", "Most used", "Requests");
    uint64_t least = 0;
    for (size_t i = 0; i < setup->pools->count; i++) {
        const allot_slab_row row = setup->pools->rows[i];
        const uint64_t most = ALLOT_ROUND_UP(row.bytes, engine_step_bytes(setup->target));
        if (row.count != 0) {
            fprintf(out, "  %6s to %6s%11s%11s%13s\n", grouped(least).text, grouped(most).text,
                    grouped(row.count).text, grouped(usage->rows[i].peak_slots).text,
                    grouped(usage->rows[i].requests).text);
        }
        least = most + 1;
    }
    fprintf(out, "  %16s%35s\n\n", "The heap",
            grouped(usage->requests - usage->pooled_requests).text);
}

static void print_phases(FILE *out, const trace_log *trace, const phase_summary *phases)
{
    if (phases->count == 0) {
        return;
    }
    const arena_phase *const largest = &phases->largest;
    fprintf(out, "\nAn arena would suit %s of %s:\n", counted(phases->count, "phase").text,
            trace->name);
    const phrase words = phrase_of(
        "%s of the requests are for blocks that are made in a row and freed together. The "
        "largest phase, from %s %" PRIu32 " to %" PRIu32 ", has %s in %s. Meanwhile %s made that "
        "must outlive it.",
        percent((double)phases->blocks / (double)phases->requests).text, trace_line_noun(trace),
        trace->origins[largest->first_event].line, trace->origins[largest->last_event].line,
        counted(largest->blocks, "block").text, counted(largest->bytes, "byte").text,
        largest->other_blocks == 0 ? "none is" : "others are");
    flow_paragraph(out, 2, words.text);
}

void report_plan_text(FILE *out, const plan_report *report)
{
    const size_report *const size = &report->size;
    print_headline(out, report);
    print_pools(out, report);
    report_size_rows(out, size);
    if (report->heap_alone_bytes != 0) {
        print_bytes_row(out, "The heap alone", report->heap_alone_bytes, "at its smallest");
    }
    if (report->header_path != NULL) {
        fprintf(out, "\nWrote %s, with the recommended heap. Its first lines say how to use it.\n",
                report->header_path);
    } else {
        fputs("\nTo write this as a C header, add -o plan.h.\n", out);
    }
    for (size_t i = 0; i < size->traces.count; i++) {
        print_phases(out, &size->traces.each[i], &report->phases[i]);
    }
    report_scope_text(out, size->traces, size->setup);
}
