#include "wcet/operands.h"

core_register core_register_of(int capstone_name)
{
    switch (capstone_name) {
    case ARM_REG_SP:
        return REGISTER_SP;
    case ARM_REG_LR:
        return REGISTER_LR;
    case ARM_REG_PC:
        return REGISTER_PC;
    default:
        return capstone_name >= ARM_REG_R0 && capstone_name <= ARM_REG_R12
                   ? (core_register)(capstone_name - ARM_REG_R0)
                   : NO_REGISTER;
    }
}

core_register register_operand(const cs_insn *details, unsigned index)
{
    const cs_arm *arm = &details->detail->arm;
    return index < arm->op_count && arm->operands[index].type == ARM_OP_REG
               ? core_register_of(arm->operands[index].reg)
               : NO_REGISTER;
}

operand constant_operand(uint32_t constant)
{
    return (operand){.source = NO_REGISTER, .constant = constant, .places_from = NO_REGISTER};
}

operand plain_operand(core_register source)
{
    return (operand){.source = source, .places_from = NO_REGISTER};
}

bool take_shift(const cs_arm_op *from, operand *target)
{
    static const shift_kind kinds[] = {
        [ARM_SFT_ASR] = SHIFT_RIGHT_SIGNED,
        [ARM_SFT_LSL] = SHIFT_LEFT,
        [ARM_SFT_LSR] = SHIFT_RIGHT,
        [ARM_SFT_ROR] = SHIFT_ROTATE,
    };
    const arm_shifter type = from->shift.type;
    if (type == ARM_SFT_RRX || type >= ARM_SFT_RRX_REG) {
        return false;
    }
    if (type >= ARM_SFT_ASR_REG) {
        target->shift = kinds[type - ARM_SFT_ASR_REG + ARM_SFT_ASR];
        target->places_from = core_register_of((int)from->shift.value);
        return target->places_from != NO_REGISTER;
    }
    if (type != ARM_SFT_INVALID) {
        target->shift = kinds[type];
        target->places = from->shift.value;
    }
    return true;
}
