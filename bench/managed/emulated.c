// Cycles and flash on the Cortex-M4 model.
#include "managed/managed_bench.h"

#include "emulator/core.h"
#include "managed/images/scenes.h"
#include "parts/parts.h"
#include "support/support.h"

#include <stdio.h>

enum {
    STEP_CYCLES_BAR = 2000,
    FLASH_BYTES_BAR = 3072,
    COLLECTIONS = 3,
};

static core_result call_with(core *self, const char *name, uint32_t argument)
{
    return core_call_named(self, name, (core_arguments){{argument}});
}

static uint32_t begin(core *self, uint32_t bytes, scene chosen)
{
    return core_call_named(self, "bench_begin", (core_arguments){{CORE_RAM, bytes, chosen}}).value;
}

/// Adds the steps of some whole cycles, with garbage made before each and none during it.
static void time_steps(const image *program, uint32_t bytes, scene chosen, tally *steps)
{
    core *const self = core_open(program, bytes, CORE_METERED);
    const uint32_t collector = begin(self, bytes, chosen);
    for (int round = 0; round < COLLECTIONS; round++) {
        for (core_result step = {.value = 1}; step.value != 0;) {
            step = call_with(self, "allot_collector_step", collector);
            tally_add(steps, step.cost);
        }
        for (uint32_t i = 0; i < bytes / 512; i++) {
            call_with(self, "bench_mutate", 0);
        }
    }
    core_close(self);
}

static void report_steps(report *out, const char *image_name, const char *build)
{
    image *const program = image_load(image_name);
    for (uint32_t kib = 32; kib <= 256; kib *= 8) {
        tally steps = {0};
        for (scene chosen = 0; chosen < SCENES; chosen++) {
            time_steps(program, kib * 1024, chosen, &steps);
        }
        char name[64];
        snprintf(name, sizeof name, "step in %u KiB, %s", kib, build);
        report_cycles(out, name, steps, STEP_CYCLES_BAR);
    }
    image_free(program);
}

static void report_mutator(report *out, const image *program)
{
    const uint32_t bytes = 32 * 1024;
    core *const self = core_open(program, bytes, CORE_METERED);
    begin(self, bytes, SCENE_LISTS);
    tally allocations = {0};
    tally stores = {0};
    for (int i = 0; i < 20000; i++) {
        tally_add(&allocations, call_with(self, "bench_cons", 0).cost);
        tally_add(&stores, call_with(self, "bench_store", 0).cost);
    }
    if (call_with(self, "bench_stalls", 0).value != 0) {
        errx(EXIT_BROKEN, "collection did not keep ahead");
    }
    report_cycles(out, "allocation of a cell, with its steps", allocations, 0);
    report_cycles(out, "store through the barrier", stores, 0);

    const uint32_t object =
        core_call_named(self, "bench_counted", (core_arguments){{CORE_RAM, bytes}}).value;
    static const char *const calls[][2] = {{"bench_retain", "retain"},
                                           {"bench_release", "release"},
                                           {"bench_release", "last release"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const double cycles = (double)call_with(self, calls[i][0], object).cost.cycles;
        report_case(out, (report_figure){UNIT_CYCLES, cycles, .decimals = 0}, "m4: %s",
                    calls[i][1]);
    }
    core_close(self);
}

void report_emulated(report *out)
{
    report_begin_table(out, "Managed memory on Cortex-M4", NULL);
    report_steps(out, "managed-m4", "-O2");
    report_steps(out, "managed-m4-small", "-Os");
    image *const program = image_load("managed-m4");
    report_mutator(out, program);
    image_free(program);

    report_case(out, (report_figure){"bytes", flash_bytes_of("collector-size"), FLASH_BYTES_BAR, 0},
                "m4 flash at -Os: collector");
    report_flash(out, "collector, without finalisers or weak references", "collector-core-size");
    report_flash(out, "reference counts", "counted-size");
    report_end_table(out);
}
