/// From Capstone's description of an ordinary instruction to an `instruction`, in two families.
#ifndef ALLOT_TOOL_WCET_OPERANDS_H
#define ALLOT_TOOL_WCET_OPERANDS_H

#include "wcet/instruction.h"

/// NO_REGISTER for one that is not among r0 to r15.
core_register core_register_of(int capstone_name);

/// The core register that operand number `index` is, if any.
core_register register_operand(const cs_insn *details, unsigned index);

operand constant_operand(uint32_t constant);
operand plain_operand(core_register source);

/// Gives `*target` the shift of `from`. False for a rotation through the carry.
bool take_shift(const cs_arm_op *from, operand *target);

/// Each fills `*out` in and returns true if the instruction is of its family.
bool describe_arithmetic(const cs_insn *details, instruction *out);
bool describe_transfer(const cs_insn *details, instruction *out);

#endif
