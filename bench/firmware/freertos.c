// The FreeRTOS adapter on the Cortex-M4 model: what it adds to the unlocked heap's own call, and
// its calls beside heap_4's.
#include "firmware/firmware_bench.h"

#include "firmware/player.h"
#include "report/recorded.h"
#include "support/support.h"

static const interface calls = {NAMES("pvPortMalloc", "allot_freertos_realloc", "vPortFree"),
                                BY_BYTES, false};

static void open_heap(core *machine)
{
    core_call_named(machine, "xPortGetFreeHeapSize", (core_arguments){{0}});
}

/// Takes only the mean and the worst cycles.
static trace_figures measure_adapter(const image *program, const trace_log *trace)
{
    player self = open_player(program, &calls, trace);
    open_heap(self.core);
    tally allocs_and_frees = {.calls = 0};
    for (size_t i = 0; i < trace->event_count; i++) {
        const cost spent = play(&self, trace->events[i]);
        if (trace->events[i].kind != TRACE_REALLOC) {
            tally_add(&allocs_and_frees, spent);
        }
    }
    close_player(&self);
    return (trace_figures){.mean_cycles = tally_mean_cycles(allocs_and_frees),
                           .worst_cycles = (double)allocs_and_frees.worst.cycles};
}

static void report_beside_heap_4(report *out, const char *what, trace_figures allot,
                                 trace_figures peer)
{
    report_case(out, (report_figure){UNIT_CYCLES, allot.mean_cycles, .decimals = 1},
                "FreeRTOS mean: %s", what);
    report_peer(out, "heap_4", peer.mean_cycles);
    report_case(out, (report_figure){UNIT_CYCLES, allot.worst_cycles, .decimals = 0},
                "FreeRTOS worst: %s", what);
    report_peer(out, "heap_4", peer.worst_cycles);
}

void report_freertos(report *out, const trace_list *traces)
{
    trace_figures *const allot = must_calloc(traces->count, sizeof *allot);
    trace_figures *const peer = must_calloc(traces->count, sizeof *peer);
    report_begin_table(out, "pvPortMalloc and vPortFree with their lock, beside heap_4 without one",
                       RECORDED_LABEL);
    const trace_figures summary = measure_traces("freertos", traces, measure_adapter, allot);
    for (size_t i = 0; i < traces->count; i++) {
        peer[i] = recorded_figures("heap_4", &traces->each[i].log);
        report_beside_heap_4(out, traces->each[i].name, allot[i], peer[i]);
    }
    report_beside_heap_4(out, "all traces", summary, summarise(peer, traces->count));
    report_end_table(out);
    free(allot);
    free(peer);

    report_begin_table(out, "FreeRTOS adapter: added to the heap's call, lock included", NULL);
    report_overheads(out, (adapter){"freertos", open_heap}, &calls, calls.names, traces);
    report_end_table(out);
}
