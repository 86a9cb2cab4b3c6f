// Instructions that compute one register from others.
#include "wcet/operands.h"

typedef enum arithmetic_shape {
    BINARY,     ///< `op rd, rn, x`, or `op rd, x` if rn is rd.
    REVERSED,   ///< The same, with rn negated.
    COMPARISON, ///< `op rn, x`
    UNARY,      ///< `op rd, x`
    SHIFT,      ///< `op rd, rm, x`, or `op rd, x` if rm is rd.
    EXTENSION,  ///< As UNARY, of the low `detail` bits.
    EXTRACTION, ///< `op rd, rm, #first, #width`
    CLEARING,   ///< `op rd, #first, #width`
} arithmetic_shape;

typedef struct arithmetic_form {
    arm_insn id;
    arithmetic_shape shape;
    operation operation;
    bool is_negated; ///< For a field: signed.
    uint32_t detail;
} arithmetic_form;

static const arithmetic_form forms[] = {
    {ARM_INS_MOV, UNARY, OP_MOVE, false, 0},
    {ARM_INS_MOVW, UNARY, OP_MOVE, false, 0},
    {ARM_INS_MVN, UNARY, OP_MOVE, true, 0},
    {ARM_INS_MOVT, BINARY, OP_MOVE_TOP, false, 0},
    {ARM_INS_ADD, BINARY, OP_ADD, false, 0},
    {ARM_INS_ADDW, BINARY, OP_ADD, false, 0},
    {ARM_INS_ADR, BINARY, OP_ADD, false, 0},
    {ARM_INS_SUB, BINARY, OP_ADD, true, 0},
    {ARM_INS_SUBW, BINARY, OP_ADD, true, 0},
    {ARM_INS_RSB, REVERSED, OP_ADD, true, 0},
    {ARM_INS_ADC, BINARY, OP_ADD_WITH_CARRY, false, 0},
    {ARM_INS_SBC, BINARY, OP_ADD_WITH_CARRY, true, 0},
    {ARM_INS_RSC, REVERSED, OP_ADD_WITH_CARRY, true, 0},
    {ARM_INS_CMP, COMPARISON, OP_ADD, true, 0},
    {ARM_INS_CMN, COMPARISON, OP_ADD, false, 0},
    {ARM_INS_TST, COMPARISON, OP_AND, false, 0},
    {ARM_INS_TEQ, COMPARISON, OP_XOR, false, 0},
    {ARM_INS_AND, BINARY, OP_AND, false, 0},
    {ARM_INS_BIC, BINARY, OP_AND, true, 0},
    {ARM_INS_BFC, CLEARING, OP_AND, true, 0},
    {ARM_INS_ORR, BINARY, OP_OR, false, 0},
    {ARM_INS_ORN, BINARY, OP_OR, true, 0},
    {ARM_INS_EOR, BINARY, OP_XOR, false, 0},
    {ARM_INS_MUL, BINARY, OP_MULTIPLY, false, 0},
    {ARM_INS_CLZ, UNARY, OP_COUNT_ZEROS, false, 0},
    {ARM_INS_REV, UNARY, OP_REVERSE_BYTES, false, 0},
    {ARM_INS_LSL, SHIFT, OP_MOVE, false, SHIFT_LEFT},
    {ARM_INS_LSR, SHIFT, OP_MOVE, false, SHIFT_RIGHT},
    {ARM_INS_ASR, SHIFT, OP_MOVE, false, SHIFT_RIGHT_SIGNED},
    {ARM_INS_ROR, SHIFT, OP_MOVE, false, SHIFT_ROTATE},
    {ARM_INS_UXTB, EXTENSION, OP_FIELD, false, 8},
    {ARM_INS_UXTH, EXTENSION, OP_FIELD, false, 16},
    {ARM_INS_SXTB, EXTENSION, OP_FIELD, true, 8},
    {ARM_INS_SXTH, EXTENSION, OP_FIELD, true, 16},
    {ARM_INS_UBFX, EXTRACTION, OP_FIELD, false, 0},
    {ARM_INS_SBFX, EXTRACTION, OP_FIELD, true, 0},
};

static bool take_operand(const cs_insn *details, unsigned index, operand *target)
{
    const cs_arm_op *from = &details->detail->arm.operands[index];
    if (from->type == ARM_OP_IMM) {
        *target = constant_operand((uint32_t)from->imm);
        return true;
    }
    *target = plain_operand(register_operand(details, index));
    return target->source != NO_REGISTER && take_shift(from, target);
}

static bool take_shifted(const cs_insn *details, const arithmetic_form *form, instruction *out)
{
    // Capstone gives some shifts as part of the register that they shift.
    if (out->right.places != 0 || out->right.places_from != NO_REGISTER) {
        return details->detail->arm.op_count == 2;
    }
    const operand amount = out->right;
    out->right = out->left;
    out->right.shift = (shift_kind)form->detail;
    out->right.places = amount.constant;
    out->right.places_from = amount.source;
    return true;
}

static bool take_field(const cs_insn *details, const arithmetic_form *form, instruction *out)
{
    const cs_arm *arm = &details->detail->arm;
    const bool is_extension = form->shape == EXTENSION;
    out->is_signed = form->is_negated;
    out->field_first = is_extension ? 0 : (uint32_t)arm->operands[2].imm;
    out->field_width = is_extension ? form->detail : (uint32_t)arm->operands[3].imm;
    return arm->op_count == (is_extension ? 2 : 4) && take_operand(details, 1, &out->right) &&
           out->field_width != 0 && (uint64_t)out->field_first + out->field_width <= 32;
}

static bool take_cleared_field(const cs_insn *details, instruction *out)
{
    const cs_arm *arm = &details->detail->arm;
    const uint64_t first = (uint32_t)arm->operands[1].imm;
    const uint64_t width = (uint32_t)arm->operands[2].imm;
    if (arm->op_count != 3 || first + width > 32) {
        return false;
    }
    out->left = plain_operand(register_operand(details, 0));
    out->right = constant_operand((uint32_t)(((UINT64_C(1) << width) - 1) << first));
    out->right.is_negated = true;
    return out->left.source != NO_REGISTER;
}

static bool take_operands(const cs_insn *details, const arithmetic_form *form, instruction *out)
{
    if (form->shape == CLEARING) {
        return take_cleared_field(details, out);
    }
    if (form->operation == OP_FIELD) {
        return take_field(details, form, out);
    }
    // An Arm constant with an unusual rotation comes as two, and is not followed.
    const unsigned count = details->detail->arm.op_count;
    const unsigned most = form->shape == UNARY || form->shape == COMPARISON ? 2 : 3;
    if (count < 2 || count > most || register_operand(details, count - 2) == NO_REGISTER ||
        !take_operand(details, count - 1, &out->right)) {
        return false;
    }
    out->left =
        plain_operand(form->id == ARM_INS_ADR ? REGISTER_PC : register_operand(details, count - 2));
    if (form->shape == SHIFT && !take_shifted(details, form, out)) {
        return false;
    }
    if (form->shape == REVERSED) {
        const operand first = out->left;
        out->left = out->right;
        out->right = first;
    }
    if (form->operation == OP_MOVE || form->shape == UNARY) {
        out->left = constant_operand(0);
    }
    out->right.is_negated = form->is_negated;
    return true;
}

bool describe_arithmetic(const cs_insn *details, instruction *out)
{
    const arithmetic_form *form = forms;
    while (form->id != details->id) {
        if (++form == forms + sizeof forms / sizeof forms[0]) {
            return false;
        }
    }
    const bool is_comparison = form->shape == COMPARISON;
    out->sets_flags |= is_comparison;
    instruction taken = *out;
    if (!take_operands(details, form, &taken)) {
        return is_comparison;
    }
    *out = taken;
    out->operation = form->operation;
    out->destination = is_comparison ? NO_REGISTER : register_operand(details, 0);
    return true;
}
