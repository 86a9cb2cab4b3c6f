#include "wcet/instruction.h"

#include "wcet/operands.h"

#include <string.h>

/// The M profile's numbers for its special registers. The other profiles have 0 in their place.
enum {
    SPECIAL_LAST_STATUS = 7,
    SPECIAL_MSP = 8,
    SPECIAL_PSP = 9,
    SPECIAL_PRIMASK = 16,
    SPECIAL_BASEPRI,
    SPECIAL_BASEPRI_MAX,
    SPECIAL_FAULTMASK,
    SPECIAL_CONTROL,
};

static uint32_t mask_in_special(uint32_t special)
{
    static const uint32_t masks[] = {MASK_I, MASK_BASEPRI, MASK_BASEPRI, MASK_F};
    return special - SPECIAL_PRIMASK < 4 ? masks[special - SPECIAL_PRIMASK] : 0;
}

static void describe_mrs(uint32_t bits, instruction *out)
{
    const bool is_thumb = set_at(out->place) == SET_THUMB;
    const uint32_t special = bits & (is_thumb ? 0x1000FFU : 0x400200U);
    out->destination = (core_register)(bits >> (is_thumb ? 8 : 12) & 0xFU);
    out->masks = mask_in_special(special);
    if (special == 0 || out->masks != 0) {
        out->operation = special == 0 ? OP_READ_STATUS : OP_READ_MASK;
    } else if (special == SPECIAL_MSP || special == SPECIAL_PSP) {
        out->operation = OP_READ_STACK_POINTER;
    } else {
        out->spoils = 1U << out->destination;
    }
}

static void describe_msr(uint32_t bits, instruction *out)
{
    const bool is_thumb = set_at(out->place) == SET_THUMB;
    const uint32_t special = bits & (is_thumb ? 0x1000FFU : 0x400000U);
    const uint32_t fields = bits >> (is_thumb ? 8 : 16) & 0xFU;
    out->right = plain_operand((core_register)(bits >> (is_thumb ? 16 : 0) & 0xFU));
    if (!is_thumb && (bits & 1U << 25) != 0) {
        out->right = constant_operand(bits & 0xFFU);
        out->right.shift = SHIFT_ROTATE;
        out->right.places = bits >> 7 & 0x1EU;
    }
    out->masks = mask_in_special(special);
    out->sets_flags = special <= SPECIAL_LAST_STATUS && (fields & 8U) != 0;
    if (out->masks != 0) {
        out->operation = special == SPECIAL_BASEPRI_MAX ? OP_RAISE_MASK : OP_WRITE_MASK;
    } else if (special == SPECIAL_MSP || special == SPECIAL_PSP || special == SPECIAL_CONTROL) {
        out->operation = OP_SWITCH_STACK;
    } else if (special == 0 && (fields & 1U) != 0) {
        out->operation = OP_WRITE_STATUS;
        out->masks = MASK_I | MASK_F;
    }
}

static void describe_cps(const cs_arm *arm, instruction *out)
{
    out->operation = arm->op_count == 0 ? OP_WRITE_MASK : OP_SWITCH_MODE;
    out->masks = ((arm->cps_flag & ARM_CPSFLAG_I) != 0 ? MASK_I : 0U) |
                 ((arm->cps_flag & ARM_CPSFLAG_F) != 0 ? MASK_F : 0U);
    out->right = constant_operand(arm->cps_mode == ARM_CPSMODE_ID);
}

static void describe_branch(const cs_insn *details, instruction *out)
{
    const cs_arm *arm = &details->detail->arm;
    const cs_arm_op *target = &arm->operands[arm->op_count == 0 ? 0 : arm->op_count - 1];
    const uint32_t thumb_bit = (set_at(out->place) == SET_THUMB) != (details->id == ARM_INS_BLX);
    out->control =
        details->id == ARM_INS_BL || details->id == ARM_INS_BLX ? CONTROL_CALL : CONTROL_JUMP;
    out->operation = OP_MOVE;
    out->destination = REGISTER_PC;
    out->right = target->type == ARM_OP_IMM ? constant_operand((uint32_t)target->imm | thumb_bit)
                                            : plain_operand(register_operand(details, 0));
    if (details->id == ARM_INS_CBZ || details->id == ARM_INS_CBNZ) {
        out->tested = register_operand(details, 0);
        out->when = details->id == ARM_INS_CBZ ? IF_EQUAL : IF_NOT_EQUAL;
    }
}

/// Any other instruction, of which only the registers and memory that it may write matter.
static void describe_other(const cs_insn *details, instruction *out)
{
    static const char *const two_results[] = {"umull", "smull",  "umlal",  "smlal", "smlsld",
                                              "umaal", "ldrexd", "ldaexd", "vmov"};
    const cs_arm *arm = &details->detail->arm;
    const bool is_coprocessor_read = strncmp(details->mnemonic, "mr", 2) == 0;
    unsigned results = is_coprocessor_read ? arm->op_count : 1;
    for (size_t i = 0; i < sizeof two_results / sizeof two_results[0]; i++) {
        results += strncmp(details->mnemonic, two_results[i], strlen(two_results[i])) == 0;
    }
    const bool writes_back =
        strchr(details->op_str, '!') != NULL || strstr(details->op_str, "],") != NULL;
    for (unsigned i = 0; i < arm->op_count; i++) {
        const cs_arm_op *each = &arm->operands[i];
        const bool is_address = each->type == ARM_OP_MEM;
        const core_register named =
            is_address ? core_register_of((int)each->mem.base) : register_operand(details, i);
        const uint32_t bit = named == NO_REGISTER ? 0 : 1U << named;
        out->reads |= bit;
        out->spoils |= (is_address ? writes_back : i < results) ? bit : 0;
    }
    out->sets_flags |= is_coprocessor_read || details->id == ARM_INS_VMRS;
}

static control control_of(unsigned id)
{
    switch (id) {
    case ARM_INS_UDF:
    case ARM_INS_TRAP:
        return CONTROL_TRAP;
    case ARM_INS_WFI:
    case ARM_INS_WFE:
    case ARM_INS_BKPT:
    case ARM_INS_HLT:
        return CONTROL_WAIT;
    case ARM_INS_SVC:
    case ARM_INS_SMC:
    case ARM_INS_HVC:
        return CONTROL_SUPERVISOR;
    default:
        return CONTROL_NEXT;
    }
}

/// Those whose effects are not followed, and those that Armv8-M gives another meaning.
static bool is_refused(const encoding *found, instruction_set set)
{
    static const char *const names[] = {"bxj", "eret", "rfe", "srs",  "setend", "dcps",
                                        "cdp", "ldc",  "stc", "fldm", "fstm"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strncmp(found->details->mnemonic, names[i], strlen(names[i])) == 0) {
            return true;
        }
    }
    const uint32_t bits = found->bits;
    const bool leaves_secure_state = bits >> 8 == 0x47 && (bits & 7U) != 0;
    const bool is_loop_instruction = (bits & 0xF800D001U) == 0xF000C001;
    const bool selects_or_shifts_a_pair =
        bits >> 20 == 0xEA5 && ((bits & 0x8000U) != 0 || (bits & 0xDU) == 0xD);
    return set == SET_THUMB &&
           (leaves_secure_state || is_loop_instruction || selects_or_shifts_a_pair);
}

static bool is_branch(unsigned id)
{
    return id == ARM_INS_B || id == ARM_INS_BX || id == ARM_INS_BL || id == ARM_INS_BLX ||
           id == ARM_INS_CBZ || id == ARM_INS_CBNZ;
}

/// Capstone's own flag is set for some instructions that only read the flags.
static bool has_flag_suffix(csh handle, const cs_insn *details)
{
    const char *name = cs_insn_name(handle, details->id);
    const size_t length = name == NULL ? 0 : strlen(name);
    return name == NULL || strncmp(details->mnemonic, name, length) != 0 ||
           details->mnemonic[length] == 's';
}

static void describe_ordinary(const arm_decoder *decoder, const encoding *found,
                              bool is_in_it_block, instruction *out)
{
    const cs_insn *details = found->details;
    const cs_arm *arm = &details->detail->arm;
    const instruction_set set = set_at(out->place);
    if (set == SET_THUMB && details->id == ARM_INS_B && arm->cc != ARM_CC_INVALID &&
        !is_in_it_block) {
        out->when = (condition)(arm->cc - ARM_CC_EQ);
    }
    out->control = is_refused(found, set) ? CONTROL_UNKNOWN : control_of(details->id);
    if (details->id == ARM_INS_BKPT || details->id == ARM_INS_HLT) {
        // In semihosting the debugger answers in r0 and r1, and in the memory that r1 points at.
        out->reads = out->spoils = 3U << REGISTER_R0;
    }
    if (out->control != CONTROL_NEXT || describe_transfer(details, out)) {
        return;
    }
    if (is_branch(details->id)) {
        describe_branch(details, out);
        return;
    }
    if (details->id == ARM_INS_CPS) {
        describe_cps(arm, out);
        return;
    }
    // In an IT block, a short instruction sets the flags only if that is all it does.
    out->sets_flags =
        has_flag_suffix(decoder->handles[set], details) && !(is_in_it_block && found->bytes == 2);
    if (!describe_arithmetic(details, out)) {
        describe_other(details, out);
    } else if (out->destination == REGISTER_PC) {
        const bool may_jump = out->operation <= OP_XOR && out->operation != OP_MOVE_TOP &&
                              strncmp(details->mnemonic, "movw", 4) != 0 &&
                              (set == SET_ARM || found->bytes == 2 || out->sets_flags);
        out->control = may_jump ? CONTROL_JUMP : CONTROL_UNKNOWN;
        out->stays_in_thumb = set == SET_THUMB;
        out->returns_from_exception = out->sets_flags;
    }
}

static uint8_t it_state_after(uint8_t it_state)
{
    return (it_state & 7U) == 0 ? 0 : (uint8_t)((it_state & 0xE0U) | (it_state * 2U & 0x1FU));
}

instruction instruction_at(arm_decoder *decoder, const code_map *code, code_pointer place,
                           uint8_t it_state)
{
    const uint32_t address = address_at(place);
    const instruction_set set = set_at(place);
    instruction out = {.place = place,
                       .when = ALWAYS,
                       .tested = NO_REGISTER,
                       .control = CONTROL_NOT_CODE,
                       .destination = NO_REGISTER,
                       .left = constant_operand(0),
                       .right = constant_operand(0)};
    if (!is_code_at(code, place)) {
        return out;
    }
    const code_section *section = section_holding(code, address, 2);
    const uint32_t offset = address - section->address;
    const encoding found =
        arm_decode(decoder, set, address, section->contents + offset, section->bytes - offset);
    const uint32_t when = set == SET_ARM ? found.bits >> 28 : it_state >> 4U;
    out.when = (set == SET_ARM || it_state != 0) && when < ALWAYS ? (condition)when : ALWAYS;
    out.next = place + found.bytes;
    out.next_it_state = found.kind == ENCODING_IT ? (uint8_t)found.bits : it_state_after(it_state);
    out.cycles = found.cycles;
    out.control = found.kind == ENCODING_UNKNOWN ? CONTROL_UNKNOWN : CONTROL_NEXT;
    if (found.kind == ENCODING_ORDINARY) {
        describe_ordinary(decoder, &found, it_state != 0, &out);
    } else if (found.kind == ENCODING_MRS) {
        describe_mrs(found.bits, &out);
    } else if (found.kind == ENCODING_MSR) {
        describe_msr(found.bits, &out);
    }
    // Thumb code rounds the PC down before it adds a constant.
    out.pc = address + (set == SET_ARM ? 8 : 4);
    out.pc &= out.right.source == NO_REGISTER ? ~3U : ~0U;

    const bool branches = out.control == CONTROL_JUMP || out.control == CONTROL_CALL;
    const bool writes_pc = out.destination == REGISTER_PC || (out.spoils >> REGISTER_PC & 1U) != 0;
    if (branches ? out.next_it_state != 0 : writes_pc) {
        out.control = CONTROL_UNKNOWN;
    }
    return out;
}
