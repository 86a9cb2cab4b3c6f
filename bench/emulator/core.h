/// An emulated Arm or RISC-V core that calls the functions of an image and tells what each call
/// cost. Results are the same on every run and machine. Each core belongs to one thread.
#ifndef BENCH_EMULATOR_CORE_H
#define BENCH_EMULATOR_CORE_H

#include "emulator/cycles.h"
#include "emulator/image.h"

#include <stdbool.h>
#include <stdint.h>

/// The address of the RAM that is the caller's to hand out, and what it holds at first.
enum {
    CORE_RAM = 0x30000000,
    CORE_RAM_FILL = 0xa5
};

typedef struct core core;

typedef enum core_metering {
    CORE_METERED,
    CORE_UNMETERED,   ///< Faster, but calls report no cost, and an endless one is not stopped.
    CORE_MASKS_TIMED, ///< Slower, and calls also report their masked time.
    CORE_WATCHED,     ///< Slower still, and they report their stack too.
} core_metering;

typedef struct core_arguments {
    uint32_t words[4];
} core_arguments;

typedef struct core_result {
    const char *crash; ///< NULL if the function returned, or else why it did not.
    uint32_t value;
    cost cost; ///< From the branch into the function to its return instruction.
    uint32_t stack_bytes;
    /// The longest stretch with interrupts masked: from after the instruction that masks them, to
    /// after the one that restores them.
    cost masked;
    bool ends_masked;
} core_result;

/// Resets a core of the kind that `program` was built for, with `ram_bytes` at CORE_RAM.
/// `program` must outlive it. No start-up code runs, but static data has its initial values.
core *core_open(const image *program, uint32_t ram_bytes, core_metering metering);

void core_close(core *self);

/// Calls the function at an address from image_function.
core_result core_call(core *self, uint32_t function, core_arguments arguments);

/// Calls a function that must return: exits if it does not.
core_result core_call_named(core *self, const char *name, core_arguments arguments);

/// The target's memory itself, to read or write between calls. Exits unless all of it lies in
/// the RAM at CORE_RAM or all in static data.
uint8_t *core_memory(core *self, uint32_t address, uint32_t bytes);

#endif
