#include "firmware/mask_meter.h"

#include "support/support.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unicorn/unicorn.h>

enum {
    /// Calls return to here, between the table and the code.
    RETURN_ADDRESS = 0x80,
    NEVER_REACHED = 0x7FFFFFF0,
    STACK_BYTES = 64 * 1024,
};

typedef enum mask_effect {
    LEAVES_MASK,
    MASKS,
    RESTORES_MASK,
} mask_effect;

typedef struct instruction {
    uint8_t bytes; ///< 0 until it has been decoded.
    uint8_t time;
    mask_effect effect;
} instruction;

struct mask_meter {
    meter_cpu cpu;
    uc_engine *engine;
    arm_decoder decoder;
    image program; ///< Only its code.
    instruction decoded[IMAGE_SEGMENT_BYTES / 2];
    call_times *times;

    // The call in progress.
    call_times *call;
    uint64_t next_address;
    uint64_t masked_since;
    bool is_masked;
};

static instruction decode_thumb(uint32_t word)
{
    const uint32_t first = word & 0xFFFFU;
    const uint32_t second = word >> 16;
    instruction found = {.bytes = first >= 0xE800 ? 4 : 2, .time = 1};
    if ((first & 0xFFFEU) == 0xB672) { // CPSID i, CPSID if
        found.effect = MASKS;
    } else if ((first & 0xFFF0U) == 0xF380 && (second & 0xD000U) == 0x8000) { // MSR
        found.effect = (second & 0xFFU) == 0x12 ? MASKS : RESTORES_MASK;      // to BASEPRI_MAX
    }
    return found;
}

static instruction decode_riscv(uint32_t word)
{
    instruction found = {.bytes = (word & 3U) == 3 ? 4 : 2, .time = 1};
    if ((word & 0xFFF0007FU) == 0x30000073) {                          // an access to mstatus
        found.effect = (word >> 12 & 7U) == 7 ? MASKS : RESTORES_MASK; // by CSRRCI
    }
    return found;
}

static instruction instruction_at(mask_meter *self, uint32_t address)
{
    instruction *const known = &self->decoded[address / 2];
    if (known->bytes == 0) {
        uint32_t word = 0;
        memcpy(&word, &self->program.code[address], sizeof word);
        *known = self->cpu == METER_RV32 ? decode_riscv(word) : decode_thumb(word);
        if (self->cpu == METER_M4) {
            known->time = (uint8_t)cost_of_code(&self->decoder, SET_THUMB, &self->program, address,
                                                known->bytes)
                              .cycles;
        }
    }
    return *known;
}

static void time_block(uc_engine *engine, uint64_t start, uint32_t bytes, void *context)
{
    mask_meter *const self = context;
    call_times *const call = self->call;
    if (start == RETURN_ADDRESS) {
        self->next_address = RETURN_ADDRESS;
        uc_emu_stop(engine);
        return;
    }
    if (self->cpu == METER_M4 && start != self->next_address) {
        call->total += CYCLES_TO_REFILL_PIPELINE;
    }
    for (self->next_address = start; self->next_address < start + bytes;) {
        const instruction next = instruction_at(self, (uint32_t)self->next_address);
        self->next_address += next.bytes;
        call->total += next.time;
        if (next.effect == MASKS) {
            self->is_masked = true;
            self->masked_since = call->total;
        } else if (next.effect == RESTORES_MASK) {
            self->is_masked = false;
            call->longest_masked = MAX(call->longest_masked, call->total - self->masked_since);
        }
    }
}

static void load_code(mask_meter *self, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.bin", PORT_IMAGE_DIR, name);
    FILE *const file = fopen(path, "rb");
    if (file == NULL || fread(self->program.code, 1, sizeof self->program.code, file) == 0) {
        err(EXIT_BROKEN, "%s", path);
    }
    fclose(file);
}

mask_meter *mask_meter_open(const char *name, meter_cpu cpu, uint32_t ram_bytes,
                            call_times times[HEAP_CALLS])
{
    static const struct {
        uc_arch architecture;
        uc_mode mode;
        int model;
    } cpus[] = {
        [METER_M0] = {UC_ARCH_ARM, UC_MODE_THUMB, UC_CPU_ARM_CORTEX_M0},
        [METER_M4] = {UC_ARCH_ARM, UC_MODE_THUMB, UC_CPU_ARM_CORTEX_M4},
        [METER_R5F] = {UC_ARCH_ARM, UC_MODE_THUMB, UC_CPU_ARM_CORTEX_R5F},
        [METER_RV32] = {UC_ARCH_RISCV, UC_MODE_RISCV32, UC_CPU_RISCV32_SIFIVE_E31},
    };
    mask_meter *const self = must_calloc(1, sizeof *self);
    self->cpu = cpu;
    self->times = times;
    self->decoder = must_open_decoder();
    load_code(self, name);

    uc_hook hook = 0;
    if (uc_open(cpus[cpu].architecture, cpus[cpu].mode, &self->engine) ||
        uc_ctl_set_cpu_model(self->engine, cpus[cpu].model) ||
        uc_mem_map(self->engine, IMAGE_CODE, IMAGE_SEGMENT_BYTES, UC_PROT_READ | UC_PROT_EXEC) ||
        uc_mem_write(self->engine, IMAGE_CODE, self->program.code, IMAGE_SEGMENT_BYTES) ||
        uc_mem_map(self->engine, CORE_RAM - STACK_BYTES, roundup(ram_bytes, 4096U) + STACK_BYTES,
                   UC_PROT_READ | UC_PROT_WRITE) ||
        uc_hook_add(self->engine, &hook, UC_HOOK_BLOCK, __extension__(void *) time_block, self,
                    IMAGE_CODE, IMAGE_SEGMENT_BYTES - 1)) {
        errx(EXIT_BROKEN, "this Unicorn cannot emulate the core of %s", name);
    }
    return self;
}

void mask_meter_close(mask_meter *self)
{
    uc_close(self->engine);
    arm_decoder_close(&self->decoder);
    free(self);
}

uint32_t mask_meter_call(mask_meter *self, heap_call call, core_arguments arguments)
{
    static const int arm[] = {UC_ARM_REG_R0, UC_ARM_REG_R1, UC_ARM_REG_R2, UC_ARM_REG_SP,
                              UC_ARM_REG_LR};
    static const int riscv[] = {UC_RISCV_REG_A0, UC_RISCV_REG_A1, UC_RISCV_REG_A2, UC_RISCV_REG_SP,
                                UC_RISCV_REG_RA};
    const int *const registers = self->cpu == METER_RV32 ? riscv : arm;
    const uint32_t thumb = self->cpu == METER_RV32 ? 0 : 1;
    const uint32_t values[] = {arguments.words[0], arguments.words[1], arguments.words[2], CORE_RAM,
                               RETURN_ADDRESS | thumb};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        uc_reg_write(self->engine, registers[i], &values[i]);
    }
    uint32_t function = 0;
    memcpy(&function, &self->program.code[call * sizeof function], sizeof function);
    self->call = &self->times[call];
    self->call->calls++;
    self->next_address = NEVER_REACHED;

    const uc_err error = uc_emu_start(self->engine, function | thumb, NEVER_REACHED, 0, 0);
    if (error != UC_ERR_OK || self->next_address != RETURN_ADDRESS || self->is_masked) {
        errx(EXIT_BROKEN, "a call of the heap went wrong before %#x: %s",
             (unsigned)self->next_address, uc_strerror(error));
    }
    uint32_t result = 0;
    uc_reg_read(self->engine, registers[0], &result);
    return result;
}
