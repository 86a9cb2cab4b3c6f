// The FreeRTOS adapter on the Cortex-M4 model: what it adds to the unlocked heap's own call, and
// its calls beside heap_4's.
#include "firmware/firmware_bench.h"

#include "emulator/core.h"
#include "report/recorded.h"
#include "support/support.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    KINDS = TRACE_FREE + 1,
};

static const char *const adapter_calls[KINDS] = {[TRACE_ALLOC] = "pvPortMalloc",
                                                 [TRACE_REALLOC] = "allot_freertos_realloc",
                                                 [TRACE_FREE] = "vPortFree"};
static const char *const heap_calls[KINDS] = {[TRACE_ALLOC] = "allot_heap_alloc",
                                              [TRACE_REALLOC] = "allot_heap_realloc",
                                              [TRACE_FREE] = "allot_heap_free"};

/// Of alloc and free.
typedef struct call_cycles {
    double mean;
    double worst;
} call_cycles;

/// What the adapter adds, by trace_kind. A realloc that moves locks up to three times.
typedef struct added_cycles {
    tally by_kind[KINDS];
    tally moving;
} added_cycles;

/// Makes each call of `trace` through the adapter and on a bare heap, which place blocks alike.
static call_cycles replay_on_both(const image *adapted, const image *bare, const trace_log *trace,
                                  added_cycles *added)
{
    core *const with = core_open(adapted, FREERTOS_HEAP_BYTES, CORE_METERED);
    core *const without = core_open(bare, FREERTOS_HEAP_BYTES, CORE_METERED);
    const core_arguments memory = {{CORE_RAM, FREERTOS_HEAP_BYTES}};
    const uint32_t heap = core_call_named(without, "allot_heap_init", memory).value;
    core_call_named(with, "xPortGetFreeHeapSize", (core_arguments){{0}}); // Opens the heap.
    uint32_t *const blocks = must_calloc(trace->slot_count, sizeof *blocks);
    tally calls = {.calls = 0};

    for (const trace_event *event = trace->events; event < trace->events + trace->event_count;
         event++) {
        const uint32_t bytes = MAX(event->bytes, 1U);
        const uint32_t first = event->kind == TRACE_ALLOC ? bytes : blocks[event->slot];
        const core_result outer =
            core_call_named(with, adapter_calls[event->kind], (core_arguments){{first, bytes}});
        const core_result inner = core_call_named(without, heap_calls[event->kind],
                                                  (core_arguments){{heap, first, bytes}});
        if (event->kind != TRACE_FREE && (outer.value == 0 || outer.value != inner.value)) {
            errx(EXIT_BROKEN, "%s: the adapter's heap and the bare one differ", trace->name);
        }
        blocks[event->slot] = outer.value;
        const bool has_moved = event->kind == TRACE_REALLOC && outer.value != first;
        tally_add(has_moved ? &added->moving : &added->by_kind[event->kind],
                  (cost){.cycles = outer.cost.cycles - MIN(outer.cost.cycles, inner.cost.cycles)});
        if (event->kind != TRACE_REALLOC) {
            tally_add(&calls, outer.cost);
        }
    }
    free(blocks);
    core_close(with);
    core_close(without);
    return (call_cycles){.mean = (double)calls.total.cycles / (double)calls.calls,
                         .worst = (double)calls.worst.cycles};
}

static void report_added(report *out, const char *name, const char *when, tally added, double bar)
{
    report_case(out, (report_figure){UNIT_CYCLES, (double)added.worst.cycles, bar, 0},
                "%s%s adds at most", name, when);
}

static void report_beside_heap_4(report *out, const char *what, call_cycles allot, call_cycles peer)
{
    report_case(out, (report_figure){UNIT_CYCLES, allot.mean, .decimals = 1}, "FreeRTOS mean: %s",
                what);
    report_peer(out, "heap_4", peer.mean);
    report_case(out, (report_figure){UNIT_CYCLES, allot.worst, .decimals = 0}, "FreeRTOS worst: %s",
                what);
    report_peer(out, "heap_4", peer.worst);
}

/// Adds one of `count` traces to a geometric mean, which starts at 1, and to a maximum.
static void summarise_cycles(call_cycles *summary, call_cycles one, size_t count)
{
    summary->mean *= pow(one.mean, 1.0 / (double)count);
    summary->worst = fmax(summary->worst, one.worst);
}

void report_freertos(report *out, const trace_list *traces)
{
    image *const adapted = image_load("freertos");
    image *const bare = image_load("freertos-bare-heap");
    added_cycles added = {.moving = {.calls = 0}};
    call_cycles allot_summary = {.mean = 1};
    call_cycles peer_summary = {.mean = 1};

    report_begin_table(out, "pvPortMalloc and vPortFree with their lock, beside heap_4 without one",
                       RECORDED_LABEL);
    for (size_t number = 0; number < traces->count; number++) {
        const trace_log *const trace = &traces->each[number].log;
        const call_cycles allot = replay_on_both(adapted, bare, trace, &added);
        const trace_figures recorded = recorded_figures("heap_4", trace);
        const call_cycles peer = {.mean = recorded.mean_cycles, .worst = recorded.worst_cycles};
        const char *const slash = strrchr(trace->name, '/');
        report_beside_heap_4(out, slash != NULL ? slash + 1 : trace->name, allot, peer);
        summarise_cycles(&allot_summary, allot, traces->count);
        summarise_cycles(&peer_summary, peer, traces->count);
    }
    report_beside_heap_4(out, "all traces", allot_summary, peer_summary);
    report_end_table(out);

    report_begin_table(out, "FreeRTOS adapter: added to the heap's call, lock included", NULL);
    for (size_t kind = 0; kind < KINDS; kind++) {
        report_added(out, adapter_calls[kind], kind == TRACE_REALLOC ? " in place" : "",
                     added.by_kind[kind], BAR_ADAPTER_CYCLES);
    }
    report_added(out, adapter_calls[TRACE_REALLOC], " that moves", added.moving,
                 BAR_ADAPTER_CYCLES);
    report_end_table(out);
    image_free(adapted);
    image_free(bare);
}
