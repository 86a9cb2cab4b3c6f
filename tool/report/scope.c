#include "report/scope.h"

#include "report/caveats.h"
#include "report/flow.h"
#include "report/json.h"
#include "report/number.h"
#include "report/phrase.h"

#include <inttypes.h>

static phrase describe_address(trace_group traces, const allocator_setup *setup)
{
    uint32_t alignment = setup->target.alignment;
    uint64_t address = 0;
    for (const trace_log *trace = traces.each; trace != traces.each + traces.count; trace++) {
        const uint32_t wanted = largest_alignment(trace);
        alignment = wanted > alignment ? wanted : alignment;
        address = address != 0 ? address : replay_address(trace, setup);
    }
    if (address == 0) {
        return phrase_of("at a multiple of %s", grouped(alignment).text);
    }
    return setup->address != 0 || traces.count == 1 ? phrase_of("at 0x%" PRIx64, address)
                                                    : (phrase){"where each recording says"};
}

static const char *guards_of(const allocator_setup *setup)
{
    if (setup->target.checks != 2) {
        return "";
    }
    return setup->kind->has_guards ? " (with the default quarantine and owners)"
                                   : " (but this allocator has no guards)";
}

/// Whether the trace stops within a hundredth of its length after its peak.
static bool ends_at_its_peak(const trace_log *trace)
{
    return trace->event_count - trace->peak_event <= trace->event_count / 100;
}

void report_scope_text(FILE *out, trace_group traces, const allocator_setup *setup)
{
    const phrase words = phrase_of(
        "This holds for %s only: other requests, or the same in another order, may need more. "
        "It is for ALLOT_ALIGNMENT=%" PRIu32 ", ALLOT_CHECKS=%" PRIu32
        "%s and memory that starts %s.",
        traces.count == 1 ? "this trace" : "these traces", setup->target.alignment,
        setup->target.checks, guards_of(setup), describe_address(traces, setup).text);
    fputc('\n', out);
    flow_paragraph(out, 0, words.text);
    for (const trace_log *trace = traces.each; trace != traces.each + traces.count; trace++) {
        if (ends_at_its_peak(trace)) {
            fprintf(out,
                    "\n%s ends at its peak. If use is still rising, record for longer or look for "
                    "a leak.\n",
                    trace->name);
        }
    }
    report_all_caveats(out, traces);
}

void report_target_json(json_t *object, engine_target target)
{
    set_count(object, "alignment", target.alignment);
    set_count(object, "checks", target.checks);
}
