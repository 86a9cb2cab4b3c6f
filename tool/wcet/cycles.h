/// Decoding Arm and Thumb code, and what each instruction costs in a model of a Cortex-M4 with no
/// wait states. `allot wcet` and the benchmarks' emulator both count by it. It is not a measurement
/// of silicon: docs/wcet.md has the table, and what it leaves out.
#ifndef ALLOT_TOOL_WCET_CYCLES_H
#define ALLOT_TOOL_WCET_CYCLES_H

#include <capstone/capstone.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    /// Paid on arriving anywhere but at the next instruction.
    CYCLES_TO_REFILL_PIPELINE = 2
};

typedef struct cost {
    uint64_t instructions;
    uint64_t cycles;
} cost;

/// The greater of each member.
cost cost_max(cost a, cost b);

cost cost_sum(cost a, cost b);

typedef enum instruction_set {
    SET_ARM,
    SET_THUMB,
} instruction_set;

/// Belongs to one thread.
typedef struct arm_decoder {
    csh handles[2]; ///< By instruction_set.
    cs_insn *details;
} arm_decoder;

/// False if Capstone was built without Arm.
bool arm_decoder_open(arm_decoder *decoder);

void arm_decoder_close(arm_decoder *decoder);

typedef enum encoding_kind {
    ENCODING_UNKNOWN,
    ENCODING_ORDINARY,
    // Capstone is not shown these. It would carry an IT over to whatever it decodes next, and it
    // reads MRS and MSR for one profile only.
    ENCODING_IT,
    ENCODING_MRS,
    ENCODING_MSR,
} encoding_kind;

typedef struct encoding {
    encoding_kind kind;
    uint32_t bytes;
    uint32_t bits;   ///< Of a 32-bit Thumb instruction, the first halfword is on top.
    uint32_t cycles; ///< The same whether it runs or its condition fails.
    /// Of an ordinary one, as if outside any IT block. Valid until the next.
    const cs_insn *details;
} encoding;

/// The instruction that starts the `available` bytes at `bytes`, which will lie at `address`.
encoding arm_decode(arm_decoder *decoder, instruction_set set, uint32_t address,
                    const uint8_t *bytes, size_t available);

/// The words that the register operands of `details` hold, from operand number `first` on.
uint32_t words_in_list(const cs_insn *details, unsigned first);

#endif
