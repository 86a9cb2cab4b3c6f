/// Calls the heap in an image, and adds up each function's time, and its longest with interrupts
/// masked: in modelled cycles on the Cortex-M4, and in instructions on other cores.
#ifndef BENCH_EMULATOR_MASK_METER_H
#define BENCH_EMULATOR_MASK_METER_H

#include "emulator/core.h"

typedef enum heap_call {
    CALL_ALLOC,
    CALL_FREE,
    CALL_ALIGNED_ALLOC,
    CALL_REALLOC,
    CALL_CHECK,
    CALL_INIT,
    CALL_ADD_REGION,
    CALL_CHECK_STEP, ///< Only in an image that defines bench_check_step.
    HEAP_CALLS
} heap_call;

typedef struct call_times {
    uint64_t calls;
    uint64_t total;          ///< Of all the calls, masked or not.
    uint64_t longest_masked; ///< At one stretch.
} call_times;

typedef struct mask_meter mask_meter;

/// Loads an image, with `ram_bytes` of zeros at CORE_RAM. Each call is added to `times`.
mask_meter *mask_meter_open(const char *name, uint32_t ram_bytes, call_times times[HEAP_CALLS]);

void mask_meter_close(mask_meter *self);

/// Returns what the function does. Exits if it traps, or returns with interrupts masked.
uint32_t mask_meter_call(mask_meter *self, heap_call call, core_arguments arguments);

#endif
