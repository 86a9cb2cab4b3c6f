// The recorder's bytes and cycles for each event of the traces, at the addresses that the heap
// gives.
//
// The traces have no call sites or times. Each event gets one of 256 sites, which lie all over
// 1 MiB of flash, and comes up to a millisecond after the last by a microsecond clock.
#include "guards/guards_bench.h"

#include "emulator/replay.h"
#include "guards/images/recorder.h"
#include "support/parallel.h"
#include "support/support.h"

#include <allot/heap.h>

#include <string.h>

enum {
    BAR_BYTES = 12,
    BAR_CYCLES = 100,
    FLASH = 0x08000000,
    FLASH_BYTES = 1 << 20,
    SITES = 256,
    /// The ring is drained after so many events: before it can fill.
    DRAIN_EVENTS = BENCH_RING_PAGES * 14,
};

typedef struct setting {
    bool writes;
    bool is_timed;
    bool is_locked;
} setting;

static const setting settings[] = {
    {false, false, false}, {false, false, true}, {false, true, false}, {false, true, true},
    {true, false, false},  {true, false, true},  {true, true, false},  {true, true, true},
};

/// One trace under one setting.
typedef struct run {
    const trace_log *trace;
    setting setting;
    tally notes;
    tally drains;
    uint32_t sent_bytes;
} run;

typedef struct target {
    core *core;
    uint32_t recorder;
    uint32_t notes[TRACE_KINDS];
    uint32_t now;
} target;

static core_result call(const target *on, uint32_t function, uint32_t a, uint32_t b, uint32_t c)
{
    const core_result result =
        core_call(on->core, function, (core_arguments){{on->recorder, a, b, c}});
    if (result.crash != NULL) {
        errx(EXIT_BROKEN, "the recorder crashed: %s", result.crash);
    }
    return result;
}

static cost note(const target *on, trace_event event, uint32_t before, uint32_t after,
                 uint32_t site)
{
    if (event.kind == TRACE_ALLOC) {
        return call(on, on->notes[TRACE_ALLOC], after, event.bytes, site).cost;
    }
    if (event.kind == TRACE_FREE) {
        return call(on, on->notes[TRACE_FREE], before, site, 0).cost;
    }
    const core_result began = call(on, on->now, 0, 0, 0);
    const uint32_t realloc_call[] = {before, 0, event.bytes, site, began.value};
    memcpy(core_memory(on->core, CORE_RAM, sizeof realloc_call), realloc_call, sizeof realloc_call);
    const cost noted = call(on, on->notes[TRACE_REALLOC], CORE_RAM, after, 0).cost;
    return (cost){began.cost.instructions + noted.instructions, began.cost.cycles + noted.cycles};
}

static uint32_t on_target(const uint8_t *region, const uint8_t *block)
{
    return block == NULL ? 0 : CORE_RAM + (uint32_t)(block - region);
}

static void note_all(run *self, const target *on, const image *program)
{
    const trace_log *trace = self->trace;
    uint8_t *region = must_calloc(roomy_region_bytes(trace), 1);
    uint8_t **blocks = must_calloc(trace->slot_count, sizeof *blocks);
    allot_heap *heap = allot_heap_init(region, roomy_region_bytes(trace));
    uint8_t *clock = core_memory(on->core, image_find(program, "bench_ticks").address, 4);
    seeded_random random = {1};
    uint32_t ticks = 0;
    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        uint8_t **block = &blocks[event.slot];
        const uint32_t before = on_target(region, *block);
        if (event.kind == TRACE_FREE) {
            allot_heap_free(heap, *block);
        }
        *block = event.kind == TRACE_FREE ? NULL : allot_heap_realloc(heap, *block, event.bytes);
        ticks += 1 + random_below(&random, 1000);
        memcpy(clock, &ticks, sizeof ticks);
        const uint32_t site = FLASH + 1 + random_below(&random, SITES) * (FLASH_BYTES / SITES - 2);
        tally_add(&self->notes, note(on, event, before, on_target(region, *block), site));
        if (i + 1 == trace->event_count || (!self->setting.writes && i % DRAIN_EVENTS == 0)) {
            tally_add(&self->drains,
                      call(on, image_function(program, "bench_drain"), 0, 0, 0).cost);
        }
    }
    free(blocks);
    free(region);
}

static void measure(size_t index, void *runs)
{
    run *self = (run *)runs + index;
    image *program = image_load(self->setting.is_locked ? "recorder-locked" : "recorder");
    target on = {
        .core = core_open(program, 4096, CORE_METERED),
        .notes = {[TRACE_ALLOC] = image_function(program, "allot_recorder_note_alloc"),
                  [TRACE_REALLOC] = image_function(program, "allot_recorder_note_realloc"),
                  [TRACE_FREE] = image_function(program, "allot_recorder_note_free")},
        .now = image_function(program, "allot_recorder_now"),
    };
    const core_arguments options = {{self->setting.writes, self->setting.is_timed}};
    on.recorder = core_call_named(on.core, "bench_start", options).value;
    note_all(self, &on, program);
    if (call(&on, image_function(program, "allot_recorder_lost"), 0, 0, 0).value != 0) {
        errx(EXIT_BROKEN, "%s: the recorder lost events", self->trace->name);
    }
    memcpy(&self->sent_bytes,
           core_memory(on.core, image_find(program, "bench_sent_bytes").address, 4), 4);
    core_close(on.core);
    image_free(program);
}

static void report_bytes(report *out, const run *runs, size_t run_count)
{
    report_begin_table(out, "Recorder: bytes an event, with call sites and all framing", NULL);
    for (const run *each = runs; each != runs + run_count; each++) {
        if (each->setting.writes && each->setting.is_locked) {
            const double bytes = each->sent_bytes / (double)each->notes.calls;
            report_case(out, (report_figure){"bytes", bytes, BAR_BYTES, 1}, "recorder %s%s",
                        stem_of(each->trace->name).text, each->setting.is_timed ? ", time" : "");
        }
    }
    report_end_table(out);
}

static void report_event_cycles(report *out, const run *runs, size_t trace_count)
{
    double events = 0;
    double note_cycles = 0;
    double drain_cycles = 0;
    cost worst = {0};
    for (size_t i = 0; i < trace_count; i++) {
        events += (double)runs[i].notes.calls;
        note_cycles += (double)runs[i].notes.total.cycles;
        drain_cycles += (double)runs[i].drains.total.cycles;
        worst = cost_max(worst, runs[i].notes.worst);
    }
    const setting with = runs->setting;
    char name[64];
    snprintf(name, sizeof name, "recorder %s%s%s", with.writes ? "write function" : "ring",
             with.is_timed ? ", time" : "", with.is_locked ? ", lock" : "");
    report_case(out, (report_figure){UNIT_CYCLES, note_cycles / events, BAR_CYCLES, 1}, "%s: mean",
                name);
    report_case(out, (report_figure){UNIT_CYCLES, (double)worst.cycles, 0, 0}, "%s: worst", name);
    if (!with.writes) {
        report_case(out, (report_figure){UNIT_CYCLES, drain_cycles / events, 0, 1}, "%s: draining",
                    name);
    }
}

/// Around an allocator that does nothing, into a ring that is drained before it can fill.
static void report_wrapping(report *out, const char *name, const char *alloc, const char *release)
{
    enum {
        BUFFER_BYTES = 4096,
    };
    image *program = image_load("recorder-wrap");
    core *emulated = core_open(program, BUFFER_BYTES, CORE_METERED);
    tally calls = {0};
    for (uint32_t i = 0; i < 10000; i++) {
        const core_result block = core_call_named(emulated, alloc, (core_arguments){{64}});
        const core_result freed =
            core_call_named(emulated, release, (core_arguments){{block.value}});
        tally_add(&calls, block.cost);
        tally_add(&calls, freed.cost);
        if (i % (DRAIN_EVENTS / 2) == 0) {
            core_call_named(emulated, "allot_wrap_read",
                            (core_arguments){{CORE_RAM, BUFFER_BYTES}});
        }
    }
    if (core_call_named(emulated, "allot_wrap_lost", (core_arguments){{0}}).value != 0) {
        errx(EXIT_BROKEN, "the wrapping recorder lost events");
    }

    report_case(out, (report_figure){UNIT_CYCLES, tally_mean_cycles(calls), BAR_CYCLES, 1},
                "recorder %s: mean", name);
    core_close(emulated);
    image_free(program);
}

void report_recorder(report *out, const trace_list *traces)
{
    const size_t trace_count = traces->count;
    const size_t run_count = COUNT_OF(settings) * trace_count;
    run *runs = must_calloc(run_count, sizeof *runs);
    for (size_t i = 0; i < run_count; i++) {
        runs[i] = (run){.trace = &traces->each[i % trace_count].log,
                        .setting = settings[i / trace_count]};
    }
    parallel_for(run_count, measure, runs);
    report_bytes(out, runs, run_count);

    report_begin_table(out, "Recorder: modelled Cortex-M4 cycles an event, and flash", NULL);
    for (size_t i = 0; i < run_count; i += trace_count) {
        report_event_cycles(out, &runs[i], trace_count);
    }
    report_wrapping(out, "wrapping heap_4", "__wrap_pvPortMalloc", "__wrap_vPortFree");
    report_wrapping(out, "wrapping newlib", "__wrap_malloc", "__wrap_free");
    report_case(out, (report_figure){"bytes", flash_bytes_of("recorder-size"), 0, 0},
                "recorder flash at -Os, with the lock");
    report_end_table(out);
    free(runs);
}
