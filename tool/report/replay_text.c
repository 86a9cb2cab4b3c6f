#include "report/caveats.h"
#include "report/number.h"
#include "report/replay.h"

#include <inttypes.h>

/// The rows that describe the free memory.
static void print_holes(FILE *out, const replay_snapshot *snapshot)
{
    char note[sizeof(number_text) + sizeof "in "];
    snprintf(note, sizeof note, "in %s", counted(snapshot->holes, "hole").text);
    print_bytes_row(out, "Free", snapshot->free_bytes - snapshot->free_slot_bytes, note);
    if (snapshot->free_slot_bytes != 0) {
        print_bytes_row(out, "Free slots", snapshot->free_slot_bytes,
                        "each for its own size class only");
    }
    print_bytes_row(out, "Largest request", snapshot->largest_request_bytes, "would succeed");
    fprintf(out, "  %-17s%13.1f %%      of the free memory is out of one request's reach\n",
            "Fragmentation", 100 * replay_fragmentation(snapshot));
}

static const char *used_note(const allocator_kind *kind)
{
    return kind->ignores_free ? "with padding and freed blocks" : "with headers and padding";
}

static void print_fit(FILE *out, const trace_log *trace, const replay_result *result)
{
    fprintf(out, "%s fits in %s %s (%s).\n\n", trace->name, result->kind->container,
            counted(result->heap_bytes, "byte").text, counted(trace->event_count, "event").text);
    print_bytes_row(out, "Peak requested", trace->peak_live_bytes, "live at once");
    print_bytes_row(out, "Peak used", result->peak_used_bytes,
                    result->kind == &slab_kind ? "with whole pages, headers and padding"
                                               : used_note(result->kind));
    if (result->pool_bytes != 0) {
        print_bytes_row(out, "Pools", result->pool_bytes,
                        "beside the heap, and counted in the other rows");
    }
    print_bytes_row(out, "Heap's own state", result->overhead_bytes, "fixed");
    print_bytes_row(out, "Low-water mark", result->lowest_free_bytes, "free at the fullest moment");
    if (result->kind->searches) {
        fprintf(out, "  %-17s%13s holes  examined in one call\n", "Longest search",
                grouped(result->longest_search).text);
    }

    fprintf(out, "\nAt the peak of requests (%s %" PRIu32 ", %s live):\n", trace_line_noun(trace),
            trace->origins[result->event].line,
            counted(result->snapshot.live_blocks, "block").text);
    print_holes(out, &result->snapshot);
}

static void print_reason(FILE *out, const replay_result *result)
{
    const replay_snapshot *snapshot = &result->snapshot;
    switch (result->verdict) {
    case REPLAY_EXHAUSTED:
        fprintf(out, "Exhausted: not enough is free. All the free memory together would hold %s.\n",
                counted(snapshot->merged_hole_bytes + snapshot->free_slot_bytes, "byte").text);
        if (result->kind->ignores_free) {
            fprintf(out,
                    "An arena takes nothing back on free: live blocks hold %s of the %s used.\n",
                    grouped(snapshot->live_bytes).text, counted(snapshot->used_bytes, "byte").text);
        }
        break;
    case REPLAY_STRANDED:
        fprintf(out,
                "Stranded: enough is free, but %s of it lie in slots of other sizes,\n"
                "and the largest hole holds %s.\n",
                counted(snapshot->free_slot_bytes, "byte").text,
                counted(snapshot->largest_hole_bytes, "byte").text);
        break;
    case REPLAY_FRAGMENTED:
        fprintf(out, "Fragmented: enough is free, but in %s, and the largest holds %s.\n",
                counted(snapshot->holes, "hole").text,
                counted(snapshot->largest_hole_bytes, "byte").text);
        break;
    case REPLAY_PASSED_OVER:
        fprintf(out,
                "Passed over: a hole that holds %s is large enough, but the constant-time search\n"
                "tries only the first hole of the request's own size class, then larger classes.\n",
                counted(snapshot->largest_hole_bytes, "byte").text);
        break;
    case REPLAY_UNALIGNED:
        fprintf(out,
                "Unaligned: the largest hole holds %s, but the search needs room to align too.\n",
                counted(snapshot->largest_hole_bytes, "byte").text);
        break;
    case REPLAY_FITS:
        break;
    }
}

static void print_failure(FILE *out, const trace_log *trace, const replay_result *result)
{
    const trace_event *event = &trace->events[result->event];
    const trace_origin *origin = &trace->origins[result->event];
    const bool is_realloc = event->kind == TRACE_REALLOC;

    fprintf(out, "%s does not fit in %s %s.\n\n", trace->name, result->kind->container,
            counted(result->heap_bytes, "byte").text);
    fprintf(out, "%s %" PRIu32 " (event %s of %s): %s of ID %s %s %s failed.\n",
            trace->is_binary ? "Record" : "Line", origin->line, grouped(result->event + 1).text,
            grouped(trace->event_count).text, is_realloc ? "realloc" : "alloc",
            trace_format_id(origin).text, is_realloc ? "to" : "for",
            counted(event->bytes, "byte").text);
    const uint64_t site = trace_detail_of(trace, result->event).site;
    if (site != 0) {
        fprintf(out, "The call is from %s.\n", trace_format_site(trace, site).text);
    }
    if (origin->failed_on_target) {
        fputs("It failed on the target too.\n", out);
    }
    if (is_realloc) {
        fprintf(out, "%s\n", result->kind->realloc_note);
    }
    print_reason(out, result);

    fprintf(out, "\nAt that moment (%s live):\n",
            counted(result->snapshot.live_blocks, "block").text);
    print_bytes_row(out, "Used", result->snapshot.used_bytes, used_note(result->kind));
    print_holes(out, &result->snapshot);
    fprintf(out, "\nThe whole trace peaks at %s requested, before headers, padding and holes.\n",
            counted(trace->peak_live_bytes, "byte").text);
}

void report_replay_text(FILE *out, const trace_log *trace, const replay_result *result)
{
    if (result->verdict == REPLAY_FITS) {
        print_fit(out, trace, result);
    } else {
        print_failure(out, trace, result);
    }
    if (result->refused_zeros != 0) {
        fprintf(out,
                "\n%s for zero bytes got NULL and changed nothing. On the target, heap_4 would\n"
                "call the malloc-failed hook for each.\n",
                counted(result->refused_zeros, "request").text);
    }
    report_caveats_text(out, trace);
}
