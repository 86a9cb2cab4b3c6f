#include "emulator/mask_meter.h"

#include "support/support.h"

#include <string.h>
#include <sys/param.h>

static const char *const function_names[HEAP_CALLS] = {
    [CALL_ALLOC] = "allot_heap_alloc",
    [CALL_FREE] = "allot_heap_free",
    [CALL_ALIGNED_ALLOC] = "allot_heap_aligned_alloc",
    [CALL_REALLOC] = "allot_heap_realloc",
    [CALL_CHECK] = "allot_heap_check",
    [CALL_INIT] = "allot_heap_init",
    [CALL_ADD_REGION] = "allot_heap_add_region",
    [CALL_CHECK_STEP] = "bench_check_step",
};

struct mask_meter {
    image *program;
    core *machine;
    uint32_t functions[HEAP_CALLS]; ///< Each is 0 until its first call.
    call_times *times;
};

mask_meter *mask_meter_open(const char *name, uint32_t ram_bytes, call_times times[HEAP_CALLS])
{
    mask_meter *const self = must_calloc(1, sizeof *self);
    self->program = image_load(name);
    self->machine = core_open(self->program, ram_bytes, CORE_MASKS_TIMED);
    memset(core_memory(self->machine, CORE_RAM, ram_bytes), 0, ram_bytes);
    self->times = times;
    return self;
}

void mask_meter_close(mask_meter *self)
{
    core_close(self->machine);
    image_free(self->program);
    free(self);
}

static uint64_t time_of(const mask_meter *self, cost spent)
{
    return self->program->cpu == IMAGE_CORTEX_M4 ? spent.cycles : spent.instructions;
}

uint32_t mask_meter_call(mask_meter *self, heap_call call, core_arguments arguments)
{
    if (self->functions[call] == 0) {
        self->functions[call] = image_function(self->program, function_names[call]);
    }
    const core_result result = core_call(self->machine, self->functions[call], arguments);
    if (result.crash != NULL || result.ends_masked) {
        errx(EXIT_BROKEN, "%s: %s", function_names[call],
             result.crash != NULL ? result.crash : "It leaves interrupts masked");
    }
    call_times *const times = &self->times[call];
    times->calls++;
    times->total += time_of(self, result.cost);
    times->longest_masked = MAX(times->longest_masked, time_of(self, result.masked));
    return result.value;
}
