#include "report/caveats.h"

#include "report/flow.h"
#include "report/json.h"
#include "report/number.h"
#include "report/phrase.h"

#include <inttypes.h>

/// A caveat reads "LEAD: 3 NOUNs REST, the first at line 7. EFFECT".
static const struct {
    const char *key;
    const char *lead;
    const char *noun; ///< NULL if there is nothing to count.
    const char *rest;
    const char *effect;
} wordings[TRACE_CAVEAT_KINDS] = {
    [TRACE_UNKNOWN_FREES] = {"unknown_frees", "Begins mid-run, or frees twice", "free",
                             " of a block that is not live",
                             "Blocks from before the capture are in no figure, so the program "
                             "may need more."},
    [TRACE_UNKNOWN_REALLOCS] = {"unknown_reallocs", "Begins mid-run", "realloc",
                                " of a block that is not live", "Each counts as an alloc."},
    [TRACE_LOST_EVENTS] = {"lost_events", "Incomplete", "event", " lost",
                           "The figures may be too high or too low."},
    [TRACE_DAMAGED_BYTES] = {"damaged_bytes", "Damaged", "byte", " skipped",
                             "Any events in them are in no figure."},
    [TRACE_MISSED_FREES] = {"missed_frees", "Incomplete", "alloc", " of a block that is still live",
                            "Its free is taken to be lost, and is put just before."},
    [TRACE_CUT_SHORT] = {"cut_short", "Cut short", NULL, "",
                         "The program may have gone on to need more."},
    [TRACE_RESTARTS] = {"restarts", "Several runs", "restart", " of the target",
                        "Each frees every block."},
    [TRACE_FAILED_REQUESTS] = {"failed_requests", "Failed on the target", "request", "",
                               "Each counts as a block that is freed at once. Had it succeeded, "
                               "the program may have gone on to need more."},
    [TRACE_HOPELESS_REQUESTS] = {"hopeless_requests", "Failed on the target", "request",
                                 " for 1 GiB or more", "No heap would help, so each is left out."},
    [TRACE_CHATTER_LINES] = {"chatter_lines", "Ignored", "line", " without an event", ""},
};

static phrase describe(const trace_log *trace, size_t kind)
{
    const trace_caveat *caveat = &trace->caveats[kind];
    const char *noun = wordings[kind].noun;
    const char *effect = wordings[kind].effect;
    return phrase_of("%s%s%s%s,%s at %s %" PRIu32 ".%s%s", wordings[kind].lead,
                     noun == NULL ? "" : ": ",
                     noun == NULL ? "" : counted(caveat->count, noun).text, wordings[kind].rest,
                     caveat->count > 1 ? " the first" : "", trace_line_noun(trace),
                     caveat->first_line, effect[0] == '\0' ? "" : " ", effect);
}

void report_caveats_text(FILE *out, const trace_log *trace)
{
    bool has_heading = false;
    for (size_t kind = 0; kind < TRACE_CAVEAT_KINDS; kind++) {
        if (trace->caveats[kind].count == 0) {
            continue;
        }
        if (!has_heading) {
            fprintf(out, "\nAbout %s:\n", trace->name);
            has_heading = true;
        }
        flow text = flow_begin(out, "  -", 4);
        flow_words(&text, describe(trace, kind).text);
        flow_end(&text);
    }
}

void report_all_caveats(FILE *out, trace_group traces)
{
    for (size_t i = 0; i < traces.count; i++) {
        report_caveats_text(out, &traces.each[i]);
    }
}

json_t *report_caveats_json(const trace_log *trace)
{
    json_t *const list = json_array();
    for (size_t kind = 0; kind < TRACE_CAVEAT_KINDS; kind++) {
        const trace_caveat *caveat = &trace->caveats[kind];
        if (caveat->count != 0) {
            push(list,
                 json_pack("{s:s, s:I, s:I, s:s}", "kind", wordings[kind].key, "count",
                           (json_int_t)caveat->count, "first_line", (json_int_t)caveat->first_line,
                           "message", describe(trace, kind).text));
        }
    }
    return list;
}
