/// The cost of an image's code, in the model of wcet/cycles.h. That is a Cortex-M4's: on other
/// cores, the count of instructions says more.
#ifndef BENCH_EMULATOR_CYCLES_H
#define BENCH_EMULATOR_CYCLES_H

#include "emulator/image.h"
#include "wcet/cycles.h"

/// The costs of a number of calls.
typedef struct tally {
    uint64_t calls;
    cost total;
    cost worst;
} tally;

/// Close it with arm_decoder_close.
arm_decoder must_open_decoder(void);

/// The cost of running straight through `bytes` of code, without the refill on arriving there.
cost cost_of_code(arm_decoder *decoder, instruction_set set, const image *program, uint32_t address,
                  uint32_t bytes);

/// The same for RISC-V, which has no model: each instruction counts as a cycle.
cost cost_of_riscv_code(const image *program, uint32_t address, uint32_t bytes);

void tally_add(tally *self, cost call);

/// NAN if there were no calls.
double tally_mean_cycles(tally calls);

#endif
