// Proved bounds for the limits of each trace, beside other allocators' formulas and beside what
// adversaries really achieve. Nothing here is timed.
#include "bound/bound.h"
#include "bounds/strategies.h"
#include "parts/parts.h"
#include "support/support.h"

#define UNIT_PEAKS "times the peak"

static bounds bounds_for(const named_trace *trace)
{
    bounds found;
    if (!bounds_of_traces((trace_group){&trace->log, 1}, 0, ENGINE_DEFAULT_TARGET, &found) ||
        !bound_heap_fits(found.heap_bytes) || !bound_plan_fits(&found.by_class)) {
        errx(EXIT_BROKEN, "%s has no bound", trace->name);
    }
    return found;
}

static double in_peaks(const named_trace *trace, uint64_t bytes)
{
    return (double)bytes / (double)trace->log.peak_live_bytes;
}

static void report_by_class(report *out, const trace_list *traces)
{
    report_begin_table(out, "Pools, from the peak count of each class", NULL);
    for (const named_trace *trace = traces->each; trace != traces->each + traces->count; trace++) {
        const bounds found = bounds_for(trace);
        const double peaks = in_peaks(trace, bound_plan_bytes(&found.by_class));
        report_case(out, (report_figure){UNIT_PEAKS, peaks, 2, 2}, "%s, pools by class",
                    trace->name);
    }
    report_end_table(out);
}

static void report_beside_formulas(report *out, const named_trace *trace, const char *name,
                                   uint64_t bytes, heap_limits totals)
{
    const double o1heap = in_peaks(trace, bound_of_o1heap(totals));
    report_case(out, (report_figure){UNIT_PEAKS, in_peaks(trace, bytes), o1heap, 1}, "%s, %s",
                trace->name, name);
    report_peer(out, "o1heap", o1heap);
    report_peer(out, "memsys5", in_peaks(trace, bound_of_sqlite(totals)));
}

static void report_by_totals(report *out, const trace_list *traces)
{
    report_begin_table(out, "From peak bytes, block count and size range alone", "by formula");
    for (const named_trace *trace = traces->each; trace != traces->each + traces->count; trace++) {
        const bounds found = bounds_for(trace);
        report_beside_formulas(out, trace, "pools", bound_plan_bytes(&found.by_totals),
                               found.totals);
        report_beside_formulas(out, trace, "heap alone", found.heap_bytes, found.totals);
        if (found.steps != 0) {
            report_beside_formulas(out, trace, "heap in steps", found.stepped_bytes, found.totals);
        }
    }
    report_end_table(out);
}

static void report_games(report *out, const named_trace *trace, const rules *given, uint64_t bound)
{
    static const struct {
        const char *name;
        strategy *play;
    } adversaries[] = {
        {"comb", play_comb},
        {"comb with realloc", play_comb_with_realloc},
        {"Robson", play_robson},
        {"random", play_at_random},
    };
    for (size_t i = 0; i < COUNT_OF(adversaries); i++) {
        if (game_is_won(given, adversaries[i].play, bound)) {
            errx(EXIT_BROKEN, "%s breaks the bound of %s", adversaries[i].name, trace->name);
        }
        const size_t broken = game_largest_won(given, adversaries[i].play, bound);
        report_case(out, (report_figure){"times", (double)bound / (double)broken, 0, 3},
                    "%s, bound%s over %s", trace->name, given->steps != 0 ? " in steps" : "",
                    adversaries[i].name);
    }
}

/// The figure is what the proof may have given away: 1 would show that no bound can be lower.
static void report_adversaries(report *out, const trace_list *traces)
{
    report_begin_table(out, "The heap's bound over the largest heap that an adversary breaks",
                       NULL);
    for (const named_trace *trace = traces->each; trace != traces->each + traces->count; trace++) {
        const bounds found = bounds_for(trace);
        rules given = {.setup = {.kind = &heap_kind, .target = found.target},
                       .limits = {.totals = found.totals}};
        report_games(out, trace, &given, found.heap_bytes);
        if (found.steps != 0) {
            given.steps = found.steps;
            report_games(out, trace, &given, found.stepped_bytes);
        }
    }
    report_end_table(out);
}

int main(int argc, char **argv)
{
    static bench_part *const parts[] = {report_by_class, report_by_totals, report_adversaries};
    return run_parts("bounds", parts, COUNT_OF(parts), argc, argv);
}
