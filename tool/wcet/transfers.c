// Loads and stores.
#include "wcet/operands.h"

#include <string.h>

typedef enum transfer_shape {
    SINGLE, ///< `op rt, [address]`, or with two registers.
    INCREMENT_AFTER,
    INCREMENT_BEFORE,
    DECREMENT_AFTER,
    DECREMENT_BEFORE,
    PUSH,
    POP,
} transfer_shape;

typedef struct transfer_form {
    arm_insn id;
    operation operation;
    transfer_shape shape;
    uint8_t bytes; ///< 0 if the registers say.
    bool is_signed;
} transfer_form;

static const transfer_form forms[] = {
    {ARM_INS_LDR, OP_LOAD, SINGLE, 4, false},
    {ARM_INS_LDRB, OP_LOAD, SINGLE, 1, false},
    {ARM_INS_LDRH, OP_LOAD, SINGLE, 2, false},
    {ARM_INS_LDRSB, OP_LOAD, SINGLE, 1, true},
    {ARM_INS_LDRSH, OP_LOAD, SINGLE, 2, true},
    {ARM_INS_LDRD, OP_LOAD, SINGLE, 8, false},
    {ARM_INS_STR, OP_STORE, SINGLE, 4, false},
    {ARM_INS_STRB, OP_STORE, SINGLE, 1, false},
    {ARM_INS_STRH, OP_STORE, SINGLE, 2, false},
    {ARM_INS_STRD, OP_STORE, SINGLE, 8, false},
    {ARM_INS_PUSH, OP_STORE, PUSH, 0, false},
    {ARM_INS_POP, OP_LOAD, POP, 0, false},
    {ARM_INS_LDM, OP_LOAD, INCREMENT_AFTER, 0, false},
    {ARM_INS_LDMIB, OP_LOAD, INCREMENT_BEFORE, 0, false},
    {ARM_INS_LDMDA, OP_LOAD, DECREMENT_AFTER, 0, false},
    {ARM_INS_LDMDB, OP_LOAD, DECREMENT_BEFORE, 0, false},
    {ARM_INS_STM, OP_STORE, INCREMENT_AFTER, 0, false},
    {ARM_INS_STMIB, OP_STORE, INCREMENT_BEFORE, 0, false},
    {ARM_INS_STMDA, OP_STORE, DECREMENT_AFTER, 0, false},
    {ARM_INS_STMDB, OP_STORE, DECREMENT_BEFORE, 0, false},
    {ARM_INS_VPUSH, OP_STORE, PUSH, 0, false},
    {ARM_INS_VPOP, OP_LOAD, POP, 0, false},
    {ARM_INS_VLDR, OP_LOAD, SINGLE, 0, false},
    {ARM_INS_VSTR, OP_STORE, SINGLE, 0, false},
    {ARM_INS_VLDMIA, OP_LOAD, INCREMENT_AFTER, 0, false},
    {ARM_INS_VLDMDB, OP_LOAD, DECREMENT_BEFORE, 0, false},
    {ARM_INS_VSTMIA, OP_STORE, INCREMENT_AFTER, 0, false},
    {ARM_INS_VSTMDB, OP_STORE, DECREMENT_BEFORE, 0, false},
    {ARM_INS_TBB, OP_TABLE_BRANCH, SINGLE, 1, false},
    {ARM_INS_TBH, OP_TABLE_BRANCH, SINGLE, 2, false},
};

/// Capstone has several ways to say that an offset is negative.
static operand signed_offset(int32_t amount, bool is_subtracted)
{
    const bool is_negative = amount < 0 || is_subtracted;
    // "#-0" comes as the least number.
    const uint32_t size = (amount < 0 ? 0U - (uint32_t)amount : (uint32_t)amount) & ~SIGN_BIT;
    return constant_operand(is_negative ? 0U - size : size);
}

static bool take_index(const cs_arm_op *from, int name, const char *text, instruction *out)
{
    out->right = plain_operand(core_register_of(name));
    out->right.is_negated = strchr(text, '-') != NULL;
    return out->right.source != NO_REGISTER && take_shift(from, &out->right);
}

static bool take_address(const cs_insn *details, unsigned index, instruction *out)
{
    const cs_arm *arm = &details->detail->arm;
    const cs_arm_op *address = &arm->operands[index];
    const char *text = details->op_str;
    if (index >= arm->op_count || address->type != ARM_OP_MEM) {
        return false;
    }
    out->left = plain_operand(core_register_of((int)address->mem.base));
    out->transfer.is_post_indexed = strstr(text, "],") != NULL;
    out->transfer.writes_back |= out->transfer.is_post_indexed;
    if (!out->transfer.is_post_indexed) {
        out->right = signed_offset(address->mem.disp, strchr(text, '-') != NULL);
        return address->mem.index == ARM_REG_INVALID ||
               take_index(address, (int)address->mem.index, text, out);
    }
    const cs_arm_op *step = address + 1;
    if (index + 2 != arm->op_count) {
        return false;
    }
    out->right = signed_offset(step->imm, strchr(text, '-') != NULL);
    return step->type == ARM_OP_IMM || take_index(step, step->reg, text, out);
}

/// Returns the index of the first operand that is no register.
static unsigned take_registers(const cs_insn *details, unsigned first, transfer *out)
{
    const cs_arm *arm = &details->detail->arm;
    unsigned i = first;
    for (; i < arm->op_count && arm->operands[i].type == ARM_OP_REG; i++) {
        if (register_operand(details, i) != NO_REGISTER && out->count < sizeof out->registers) {
            out->registers[out->count++] = (uint8_t)register_operand(details, i);
        }
    }
    return i;
}

static bool take_list(const cs_insn *details, transfer_shape shape, instruction *out)
{
    const bool is_on_stack = shape == PUSH || shape == POP;
    const bool rises = shape == POP || shape == INCREMENT_AFTER || shape == INCREMENT_BEFORE;
    const unsigned first = is_on_stack ? 0 : 1;
    transfer *list = &out->transfer;
    take_registers(details, first, list);
    list->bytes = 4 * words_in_list(details, first);
    list->is_post_indexed = rises;
    list->writes_back |= is_on_stack;
    list->displacement = shape == INCREMENT_BEFORE || shape == DECREMENT_AFTER ? 4 : 0;
    out->left = plain_operand(is_on_stack ? REGISTER_SP : register_operand(details, 0));
    out->right = constant_operand(rises ? list->bytes : 0U - list->bytes);
    return list->bytes != 0;
}

static bool take_single(const cs_insn *details, const transfer_form *form, instruction *out)
{
    const uint32_t floating_bytes = details->op_str[0] == 'd' ? 8 : 4;
    out->transfer.bytes = form->bytes != 0 ? form->bytes : floating_bytes;
    out->is_signed = form->is_signed;
    const transfer *list = &out->transfer;
    return take_address(details, take_registers(details, 0, &out->transfer), out) &&
           (form->bytes != 8 || list->count == 2) &&
           (list->bytes == 4 || memchr(list->registers, REGISTER_PC, list->count) == NULL);
}

/// The architecture leaves the result unpredictable if this is false.
static bool is_predictable(const instruction *access)
{
    const transfer *list = &access->transfer;
    const core_register base = access->left.source;
    const bool lists_base = memchr(list->registers, (int)base, list->count) != NULL;
    const bool stores_it_first = access->operation == OP_STORE && list->registers[0] == base;
    return base != NO_REGISTER &&
           (!list->writes_back || (base != REGISTER_PC && (!lists_base || stores_it_first)));
}

bool describe_transfer(const cs_insn *details, instruction *out)
{
    const transfer_form *form = forms;
    while (form->id != details->id) {
        if (++form == forms + sizeof forms / sizeof forms[0]) {
            return false;
        }
    }
    out->operation = form->operation;
    out->transfer.writes_back = strchr(details->op_str, '!') != NULL;
    const bool is_taken = form->shape == SINGLE ? take_single(details, form, out)
                                                : take_list(details, form->shape, out);
    const transfer *list = &out->transfer;
    const bool loads_pc =
        form->operation == OP_LOAD && memchr(list->registers, REGISTER_PC, list->count) != NULL;
    if (loads_pc || form->operation == OP_TABLE_BRANCH) {
        out->control = CONTROL_JUMP;
    }
    // Without the PC, a caret names the registers of another mode.
    out->returns_from_exception = strchr(details->op_str, '^') != NULL;
    if (!is_taken || !is_predictable(out) || (out->returns_from_exception && !loads_pc)) {
        out->control = CONTROL_UNKNOWN;
    }
    return true;
}
