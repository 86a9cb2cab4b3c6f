#include "emulator/measure.h"

#include "emulator/replay.h"
#include "support/support.h"

#include <math.h>

static _Noreturn void give_up(const trace_log *trace, uint32_t bytes, const replay_result *result)
{
    errx(EXIT_BROKEN, "%s, in %u bytes, after %zu events: %s", trace->name, bytes,
         result->events_done, heap_verdict_text(result->verdict));
}

bool trace_fits(const image *program, const trace_log *trace, uint32_t bytes)
{
    replay_result result = replay(program, trace, bytes, CORE_UNMETERED);
    if (result.verdict != HEAP_OK && result.verdict != HEAP_OUT_OF_MEMORY) {
        give_up(trace, bytes, &result);
    }
    return result.verdict == HEAP_OK;
}

static uint32_t round_down(uint32_t bytes)
{
    return bytes & ~7U;
}

/// Success is not monotonic in the size, so the bisection accepts one only if 1% more fits too.
static uint32_t smallest_region_bytes(const image *program, const trace_log *trace)
{
    uint32_t low = round_down((uint32_t)trace->peak_live_bytes);
    uint32_t high = round_down(low + low / 2 + 8192);
    while (!trace_fits(program, trace, high)) {
        if (high > roomy_region_bytes(trace)) {
            errx(EXIT_BROKEN, "%s does not fit even %u bytes", trace->name, high);
        }
        low = high;
        high *= 2;
    }
    while (high - low > 8 + high / 1000) {
        const uint32_t middle = round_down((low + high) / 2);
        if (trace_fits(program, trace, middle) &&
            trace_fits(program, trace, round_down(middle + middle / 100))) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return high;
}

static double mean(uint64_t total, uint64_t calls)
{
    return calls == 0 ? (double)NAN : (double)total / (double)calls;
}

static trace_figures measure_in(const image *program, const trace_log *trace, uint32_t bytes)
{
    replay_result result = replay(program, trace, bytes, CORE_METERED);
    if (result.verdict != HEAP_OK) {
        give_up(trace, bytes, &result);
    }
    const tally allocs = result.costs[TRACE_ALLOC];
    const tally frees = result.costs[TRACE_FREE];
    const tally reallocs = result.costs[TRACE_REALLOC];
    const uint64_t calls = allocs.calls + frees.calls;
    const cost worst = cost_max(allocs.worst, frees.worst);
    return (trace_figures){
        .ram_over_peak = (double)NAN,
        .mean_cycles = mean(allocs.total.cycles + frees.total.cycles, calls),
        .worst_cycles = (double)worst.cycles,
        .mean_instructions = mean(allocs.total.instructions + frees.total.instructions, calls),
        .worst_instructions = (double)worst.instructions,
        .mean_realloc_cycles = mean(reallocs.total.cycles, reallocs.calls),
    };
}

trace_figures measure_in_roomy_region(const image *program, const trace_log *trace)
{
    return measure_in(program, trace, roomy_region_bytes(trace));
}

trace_figures measure_in_smallest_region(const image *program, const trace_log *trace)
{
    const trace_figures roomy = measure_in_roomy_region(program, trace);
    const uint32_t bytes = smallest_region_bytes(program, trace);
    trace_figures figures = measure_in(program, trace, bytes);
    figures.ram_over_peak = (bytes + program->static_ram_bytes) / (double)trace->peak_live_bytes;
    figures.worst_cycles = fmax(figures.worst_cycles, roomy.worst_cycles);
    figures.worst_instructions = fmax(figures.worst_instructions, roomy.worst_instructions);
    return figures;
}
