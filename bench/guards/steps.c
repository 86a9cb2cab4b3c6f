// What a step of the heap's check costs, and how many a pass takes while the heap changes.
#include "guards/guards_bench.h"

#include "emulator/mask_meter.h"
#include "support/support.h"

#include <allot/check.h>
#include <allot/heap.h>

#include <sys/param.h>

enum {
    CURSOR = CORE_RAM,
    FIRST_REGION = CORE_RAM + 256,
    BYTES_FOR_EACH_BLOCK = 512,
    PASSES = 3,
};

typedef struct step_scene {
    uint32_t blocks;
    uint32_t regions;
    uint32_t budget;
    uint32_t replaced; ///< The oldest blocks that give way to others between two steps.
} step_scene;

typedef struct step_figures {
    uint64_t worst;
    uint64_t total;
    uint64_t steps;
    uint64_t longest_masked;
} step_figures;

typedef struct churned_heap {
    mask_meter *meter;
    uint32_t handle;
    seeded_random random;
    uint32_t *blocks;
} churned_heap;

static uint32_t call(const churned_heap *heap, heap_call function, uint32_t first, uint32_t second)
{
    return mask_meter_call(heap->meter, function, (core_arguments){{heap->handle, first, second}});
}

static void replace_block(churned_heap *heap, uint32_t index)
{
    const uint32_t bytes = random_below(&heap->random, 8U << random_below(&heap->random, 7));
    call(heap, CALL_FREE, heap->blocks[index], 0);
    heap->blocks[index] = call(heap, CALL_ALLOC, bytes, 0);
    if (heap->blocks[index] == 0) {
        errx(EXIT_BROKEN, "the heap that is being checked ran out");
    }
}

/// A heap whose blocks have been replaced at random, until their order says little of their age.
static churned_heap open_churned_heap(step_scene scene, call_times times[HEAP_CALLS])
{
    const uint32_t region_bytes = scene.blocks * BYTES_FOR_EACH_BLOCK / scene.regions;
    churned_heap heap = {
        .meter = mask_meter_open("steps", region_bytes * scene.regions + 256, times),
        .handle = FIRST_REGION,
        .random = {1},
        .blocks = must_calloc(scene.blocks, sizeof *heap.blocks),
    };
    heap.handle = call(&heap, CALL_INIT, region_bytes, 0);
    for (uint32_t i = 1; i < scene.regions; i++) {
        if (call(&heap, CALL_ADD_REGION, FIRST_REGION + i * region_bytes, region_bytes) !=
            ALLOT_REGION_ADDED) {
            errx(EXIT_BROKEN, "the heap refused a region");
        }
    }
    for (uint32_t i = 0; i < 4 * scene.blocks; i++) {
        replace_block(&heap, i < scene.blocks ? i : random_below(&heap.random, scene.blocks));
    }
    return heap;
}

static step_figures time_passes(step_scene scene)
{
    call_times times[HEAP_CALLS] = {{0}};
    const call_times *const steps = &times[CALL_CHECK_STEP];
    churned_heap heap = open_churned_heap(scene, times);
    uint64_t worst = 0;
    for (uint32_t passes = 0, oldest = 0; passes < PASSES;) {
        const uint64_t before = steps->total;
        const uint32_t status = call(&heap, CALL_CHECK_STEP, CURSOR, scene.budget);
        if (status == ALLOT_CHECK_DAMAGED || steps->calls > (uint64_t)100 * scene.blocks) {
            errx(EXIT_BROKEN, "a pass raised a false alarm, or did not end");
        }
        passes += status == ALLOT_CHECK_SOUND ? 1 : 0;
        worst = MAX(worst, steps->total - before);
        for (uint32_t i = 0; i < scene.replaced; i++) {
            replace_block(&heap, oldest++ % scene.blocks);
        }
    }
    free(heap.blocks);
    mask_meter_close(heap.meter);
    return (step_figures){worst, steps->total, steps->calls, steps->longest_masked};
}

static void report_step_costs(report *out, uint32_t blocks, uint32_t regions)
{
    const char *const where = regions == 1 ? "" : " in 8 regions";
    report_figure figure = {.unit = UNIT_CYCLES};
    uint64_t longest_masked = 0;
    for (uint32_t budget = 1; budget <= 16; budget *= 16) {
        const step_figures quiet = time_passes((step_scene){blocks, regions, budget, 0});
        const step_figures busy =
            time_passes((step_scene){blocks, regions, budget, MIN(blocks / 2, 8 * budget)});
        figure.allot = (double)quiet.total / (double)quiet.steps;
        report_case(out, figure, "check of %u blocks%s: mean step of %u", blocks, where, budget);
        figure.allot = (double)MAX(quiet.worst, busy.worst);
        report_case(out, figure, "check of %u blocks%s: worst step of %u", blocks, where, budget);
        longest_masked = MAX(longest_masked, MAX(quiet.longest_masked, busy.longest_masked));
    }
    figure.allot = (double)longest_masked;
    report_case(out, figure, "check of %u blocks%s: longest masked", blocks, where);
}

void report_steps(report *out, const trace_list *traces)
{
    (void)traces;
    report_begin_table(out, "A step of the heap's check, with the Cortex-M port", NULL);
    report_step_costs(out, 30, 1);
    report_step_costs(out, 2000, 1);
    report_step_costs(out, 2000, ALLOT_HEAP_MAX_REGIONS);
    report_end_table(out);

    static const step_scene scenes[] = {
        {200, 1, 1, 0},  {200, 1, 1, 10},   {200, 1, 1, 20},
        {200, 1, 16, 0}, {200, 1, 16, 100}, {200, 1, 16, 200},
    };
    report_begin_table(out, "Steps in a pass, with the oldest blocks replaced after each", NULL);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const double steps = (double)time_passes(scenes[i]).steps / PASSES;
        report_case(out, (report_figure){.unit = "steps", .allot = steps},
                    "pass with budget %u: %u of %u blocks replaced", scenes[i].budget,
                    scenes[i].replaced, scenes[i].blocks);
    }
    report_end_table(out);
}
