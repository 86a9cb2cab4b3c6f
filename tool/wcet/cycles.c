#include "wcet/cycles.h"

#include <string.h>
#include <sys/param.h>

cost cost_max(cost a, cost b)
{
    return (cost){MAX(a.instructions, b.instructions), MAX(a.cycles, b.cycles)};
}

cost cost_sum(cost a, cost b)
{
    return (cost){a.instructions + b.instructions, a.cycles + b.cycles};
}

static bool open_handle(csh *handle, cs_mode mode)
{
    return cs_open(CS_ARCH_ARM, mode, handle) == CS_ERR_OK &&
           cs_option(*handle, CS_OPT_DETAIL, CS_OPT_ON) == CS_ERR_OK;
}

bool arm_decoder_open(arm_decoder *decoder)
{
    *decoder = (arm_decoder){0};
    if (open_handle(&decoder->handles[SET_ARM], CS_MODE_ARM | CS_MODE_V8) &&
        open_handle(&decoder->handles[SET_THUMB], CS_MODE_THUMB | CS_MODE_V8)) {
        decoder->details = cs_malloc(decoder->handles[SET_ARM]);
    }
    return decoder->details != NULL;
}

void arm_decoder_close(arm_decoder *decoder)
{
    cs_free(decoder->details, 1);
    cs_close(&decoder->handles[SET_ARM]);
    cs_close(&decoder->handles[SET_THUMB]);
}

uint32_t words_in_list(const cs_insn *details, unsigned first)
{
    const cs_arm *arm = &details->detail->arm;
    uint32_t words = 0;
    for (unsigned i = first; i < arm->op_count; i++) {
        const int name = arm->operands[i].reg;
        words += name >= ARM_REG_D0 && name <= ARM_REG_D31 ? 2 : 1;
    }
    return words;
}

static uint32_t cycles_of(const cs_insn *details)
{
    switch (details->id) {
    case ARM_INS_PUSH:
    case ARM_INS_POP:
    case ARM_INS_VPUSH:
    case ARM_INS_VPOP:
        return 1 + words_in_list(details, 0);
    case ARM_INS_LDM:
    case ARM_INS_LDMDA:
    case ARM_INS_LDMDB:
    case ARM_INS_LDMIB:
    case ARM_INS_STM:
    case ARM_INS_STMDA:
    case ARM_INS_STMDB:
    case ARM_INS_STMIB:
    case ARM_INS_VLDMDB:
    case ARM_INS_VLDMIA:
    case ARM_INS_VSTMDB:
    case ARM_INS_VSTMIA:
        return 1 + words_in_list(details, 1);
    case ARM_INS_VLDR:
    case ARM_INS_VSTR:
        return details->op_str[0] == 'd' ? 3 : 2;
    case ARM_INS_LDRD:
    case ARM_INS_STRD:
    case ARM_INS_VMLA:
    case ARM_INS_VMLS:
    case ARM_INS_VNMLA:
    case ARM_INS_VNMLS:
    case ARM_INS_VFMA:
    case ARM_INS_VFMS:
    case ARM_INS_VFNMA:
    case ARM_INS_VFNMS:
        return 3;
    case ARM_INS_UDIV:
    case ARM_INS_SDIV:
        return 7;
    case ARM_INS_VDIV:
    case ARM_INS_VSQRT:
        return 14;
    case ARM_INS_TBB:
    case ARM_INS_TBH:
        return 2;
    default:
        return strncmp(details->mnemonic, "ld", 2) == 0 ? 2 : 1;
    }
}

static encoding_kind kind_of_thumb(uint32_t bits)
{
    if (bits >> 8 == 0xBF && (bits & 0xFU) != 0) {
        return ENCODING_IT;
    }
    if ((bits & 0xFFE0D000U) == 0xF3E08000) {
        return ENCODING_MRS;
    }
    return (bits & 0xFFE0D000U) == 0xF3808000 ? ENCODING_MSR : ENCODING_ORDINARY;
}

static encoding_kind kind_of_arm(uint32_t bits)
{
    if (bits >> 28 == 0xF) {
        return ENCODING_ORDINARY;
    }
    if ((bits & 0x0FB000F0U) == 0x01000000) {
        return ENCODING_MRS;
    }
    // With no field named, the form that takes a constant is a hint such as NOP.
    const bool takes_constant = (bits & 0x0FB00000U) == 0x03200000 && (bits & 0x004F0000U) != 0;
    return takes_constant || (bits & 0x0FB000F0U) == 0x01200000 ? ENCODING_MSR : ENCODING_ORDINARY;
}

static uint32_t halfword_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

encoding arm_decode(arm_decoder *decoder, instruction_set set, uint32_t address,
                    const uint8_t *bytes, size_t available)
{
    const uint32_t first = available < 2 ? 0 : halfword_at(bytes);
    encoding found = {.bytes = set == SET_THUMB && first < 0xE800 ? 2 : 4, .cycles = 1};
    if (available < found.bytes) {
        return found;
    }
    if (set == SET_ARM) {
        found.bits = halfword_at(bytes + 2) << 16 | first;
        found.kind = kind_of_arm(found.bits);
    } else {
        found.bits = found.bytes == 2 ? first : first << 16 | halfword_at(bytes + 2);
        found.kind = kind_of_thumb(found.bits);
    }
    if (found.kind != ENCODING_ORDINARY) {
        return found;
    }
    size_t left = found.bytes;
    uint64_t place = address;
    if (!cs_disasm_iter(decoder->handles[set], &bytes, &left, &place, decoder->details) ||
        left != 0) {
        found.kind = ENCODING_UNKNOWN;
        return found;
    }
    found.details = decoder->details;
    found.cycles = cycles_of(found.details);
    return found;
}
