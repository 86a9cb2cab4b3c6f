#include "report/caveats.h"
#include "report/number.h"
#include "report/scope.h"
#include "report/size.h"

#include <inttypes.h>

void report_size_rows(FILE *out, const size_report *report)
{
    const uint64_t peak_bytes = group_peak_bytes(report->traces);
    const size_t pool_bytes = allocator_pool_bytes(report->setup);
    const size_t smallest = report->advice.smallest.heap_bytes;
    const size_t recommended = report->advice.recommended_bytes;
    const char *const pools_too = pool_bytes != 0 ? ", with the pools" : "";

    print_bytes_row(out, "Peak requested", peak_bytes, "live at once");
    if (pool_bytes != 0) {
        print_bytes_row(out, "Pools", pool_bytes, "beside the heap");
    }
    char note[96] = "verified";
    if (peak_bytes != 0) {
        snprintf(note, sizeof note, "verified; %.3f times the peak%s",
                 (double)(smallest + pool_bytes) / (double)peak_bytes, pools_too);
    }
    print_bytes_row(out, pool_bytes != 0 ? "Smallest heap" : "Smallest", smallest, note);
    snprintf(note, sizeof note, "verified; %.0f%% more%s",
             100 * (double)(recommended - smallest) / (double)(smallest + pool_bytes), pools_too);
    print_bytes_row(out, pool_bytes != 0 ? "Recommended heap" : "Recommended", recommended, note);
}

static void print_lines_to_paste(FILE *out, const allocator_setup *setup, size_t bytes)
{
    const allocator_kind *const kind = setup->kind;
    if (kind == &planned_kind) {
        fprintf(out, "\nIn the plan's header:\n\n    #define ALLOT_PLAN_HEAP_BYTES %zu\n", bytes);
        return;
    }
    if (kind == &heap_kind || kind == &heap_4_kind) {
        fprintf(out, "\nIn FreeRTOSConfig.h:\n\n    #define configTOTAL_HEAP_SIZE %zu\n", bytes);
        if (kind == &heap_kind) {
            fprintf(out, "\nOr for malloc, -DALLOT_LIBC_HEAP_BYTES=%zu.\n", bytes);
        }
        return;
    }
    if (kind == &pool_kind || kind == &bitmap_kind) {
        fprintf(out, "\nThat is with %s of %s.\n", kind == &pool_kind ? "blocks" : "units",
                counted(setup->unit_bytes, "byte").text);
        return;
    }
    fprintf(out,
            "\nThe memory to give it:\n\n    _Alignas(%" PRIu32 ") static unsigned char memory[",
            setup->target.alignment);
    fprintf(out, kind == &best_fit_kind ? "ALLOT_LIST_HEAP_BYTES(%zu)];\n" : "%zu];\n", bytes);
}

static void print_each_trace(FILE *out, const size_report *report)
{
    fprintf(out, "\n  %14s  %14s  (in the recommended size)\n", "Peak requested", "Low-water mark");
    for (size_t i = 0; i < report->traces.count; i++) {
        const trace_log *const trace = &report->traces.each[i];
        fprintf(out, "  %14s  %14s  %s%s\n", grouped(trace->peak_live_bytes).text,
                grouped(report->advice.results[i].lowest_free_bytes).text, trace->name,
                i == report->advice.smallest.deciding_trace ? ", which decides the size" : "");
    }
}

static void print_served(FILE *out, const size_report *report)
{
    const trace_group traces = report->traces;
    fprintf(out, "%s %s %s %s.\n\n",
            traces.count == 1 ? traces.each->name : counted(traces.count, "trace").text,
            traces.count == 1 ? "needs" : "need", report->setup->kind->container,
            counted(report->advice.smallest.heap_bytes, "byte").text);
    report_size_rows(out, report);
    if (traces.count > 1) {
        print_each_trace(out, report);
    }
    print_lines_to_paste(out, report->setup, report->advice.recommended_bytes);
}

static void print_refused(FILE *out, const size_report *report)
{
    const sizing *const largest = &report->advice.smallest;
    const trace_log *const trace = &report->traces.each[largest->deciding_trace];
    const size_t event = report->advice.results[largest->deciding_trace].event;
    fprintf(out, "No size serves %s: it does not fit even in %s %s, the most there can be.\n\n",
            trace->name, report->setup->kind->container, counted(largest->heap_bytes, "byte").text);
    fprintf(out, "The request for %s", counted(trace->events[event].bytes, "byte").text);
    const uint32_t alignment = trace_detail_of(trace, event).alignment;
    if (alignment != 0) {
        fprintf(out, ", aligned to %s,", grouped(alignment).text);
    }
    fprintf(out, " at %s %" PRIu32 " fails. The trace peaks at %s requested.\n",
            trace_line_noun(trace), trace->origins[event].line,
            counted(trace->peak_live_bytes, "byte").text);
}

void report_size_text(FILE *out, const size_report *report)
{
    if (report->advice.smallest.status == REPLAY_SERVED) {
        print_served(out, report);
        report_scope_text(out, report->traces, report->setup);
        return;
    }
    print_refused(out, report);
    report_all_caveats(out, report->traces);
}
