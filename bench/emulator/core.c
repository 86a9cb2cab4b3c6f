#include "emulator/core.h"

#include "support/support.h"

#include <string.h>
#include <sys/param.h>
#include <unicorn/unicorn.h>

enum {
    PAGE_BYTES = 4096,
    STACK_TOP = 0x20100000,
    STACK_BYTES = 4 * PAGE_BYTES,
    /// Functions return to a page of their own, where a hook stops the core.
    LANDING = 0x00100000,
    NOWHERE = 0x00200000,
    MAX_INSTRUCTIONS_PER_CALL = 50 * 1000 * 1000,

    CPSR_THUMB = 0x20,
    CPSR_MASKS = 0xC0,
    MSTATUS_MIE = 0x8,
};

/// What differs between Arm and RISC-V.
typedef struct architecture {
    uc_arch name;
    uc_mode mode;
    int first_argument; ///< The register that also has the result. The other arguments' follow it.
    int stack_pointer;
    int return_address;
    uint8_t branch_to_itself[2];
} architecture;

static const architecture arm = {UC_ARCH_ARM,   UC_MODE_THUMB, UC_ARM_REG_R0,
                                 UC_ARM_REG_SP, UC_ARM_REG_LR, {0xfe, 0xe7}};
static const architecture riscv = {UC_ARCH_RISCV,   UC_MODE_RISCV32, UC_RISCV_REG_A0,
                                   UC_RISCV_REG_SP, UC_RISCV_REG_RA, {0x01, 0xa0}};

/// Target memory that the host reaches directly.
typedef struct window {
    uint32_t address;
    uint32_t bytes;
    uint8_t *host;
} window;

/// A run of code whose cost is known.
typedef struct priced_block {
    uint32_t bytes;
    cost cost;
} priced_block;

struct core {
    const image *program;
    const architecture *kind;
    core_metering metering;
    uc_engine *engine;
    window statics;
    window ram;

    arm_decoder decoder;
    priced_block *prices; ///< One for each halfword of code; NULL if unmetered.

    // The call in progress.
    core_result call;
    uint64_t fall_through;
    cost masked_since;
    bool is_masked;
    bool returned;
};

static void must(uc_err error)
{
    if (error != UC_ERR_OK) {
        errx(EXIT_BROKEN, "emulator: %s", uc_strerror(error));
    }
}

static uint32_t get_register(const core *self, int name)
{
    uint32_t value = 0;
    must(uc_reg_read(self->engine, name, &value));
    return value;
}

static void set_register(core *self, int name, uint32_t value)
{
    must(uc_reg_write(self->engine, name, &value));
}

static cost cost_of_block(core *self, uint32_t address, uint32_t bytes)
{
    if (self->kind == &riscv) {
        return cost_of_riscv_code(self->program, address, bytes);
    }
    const bool is_arm = self->program->cpu == IMAGE_CORTEX_R5F &&
                        (get_register(self, UC_ARM_REG_CPSR) & CPSR_THUMB) == 0;
    return cost_of_code(&self->decoder, is_arm ? SET_ARM : SET_THUMB, self->program, address,
                        bytes);
}

/// Asks the core itself, so that what it sees owes nothing to a reading of the code.
static bool has_masked(const core *self)
{
    if (self->kind == &riscv) {
        return (get_register(self, UC_RISCV_REG_MSTATUS) & MSTATUS_MIE) == 0;
    }
    if (self->program->cpu == IMAGE_CORTEX_R5F) {
        return (get_register(self, UC_ARM_REG_CPSR) & CPSR_MASKS) != 0;
    }
    return (get_register(self, UC_ARM_REG_PRIMASK) | get_register(self, UC_ARM_REG_BASEPRI) |
            get_register(self, UC_ARM_REG_FAULTMASK)) != 0;
}

/// Between blocks is often enough: Unicorn ends one after each instruction that may change a mask.
static void watch_mask(core *self)
{
    if (has_masked(self) == self->is_masked) {
        return;
    }
    const cost now = self->call.cost;
    if (self->is_masked) {
        self->call.masked =
            cost_max(self->call.masked, (cost){now.instructions - self->masked_since.instructions,
                                               now.cycles - self->masked_since.cycles});
    }
    self->is_masked = !self->is_masked;
    self->masked_since = now;
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t bytes, void *context)
{
    core *self = context;
    if (self->metering != CORE_METERED) {
        watch_mask(self);
    }
    priced_block *block = &self->prices[(address - IMAGE_CODE) / 2];
    if (block->bytes != bytes) {
        *block = (priced_block){bytes, cost_of_block(self, (uint32_t)address, bytes)};
    }
    if (address != self->fall_through) {
        self->call.cost.cycles += CYCLES_TO_REFILL_PIPELINE;
    }
    self->call.cost = cost_sum(self->call.cost, block->cost);
    self->fall_through = address + bytes;
    if (self->call.cost.instructions > MAX_INSTRUCTIONS_PER_CALL) {
        uc_emu_stop(engine);
    }
}

static void watch_stack(uc_engine *engine, uint64_t address, uint32_t bytes, void *context)
{
    (void)engine;
    (void)address;
    (void)bytes;
    core *self = context;
    const uint32_t depth = STACK_TOP - get_register(self, self->kind->stack_pointer);
    self->call.stack_bytes = MAX(self->call.stack_bytes, depth);
}

static void on_landing(uc_engine *engine, uint64_t address, uint32_t bytes, void *context)
{
    (void)address;
    (void)bytes;
    core *self = context;
    self->returned = true;
    uc_emu_stop(engine);
}

static void add_hook(core *self, int type, uc_cb_hookcode_t hook, uint32_t first, uint32_t last)
{
    uc_hook handle = 0;
    // Unicorn takes a function as `void *`, which POSIX allows and ISO C does not.
    must(uc_hook_add(self->engine, &handle, type, __extension__(void *) hook, self, first, last));
}

/// Rounds up, and never to nothing.
static uint32_t whole_pages(uint32_t bytes)
{
    return (bytes / PAGE_BYTES + 1) * PAGE_BYTES;
}

static window map_window(core *self, uint32_t address, uint32_t least_bytes)
{
    const uint32_t bytes = whole_pages(least_bytes);
    const window mapped = {address, bytes, must_calloc(bytes, 1)};
    must(uc_mem_map_ptr(self->engine, address, bytes, UC_PROT_READ | UC_PROT_WRITE, mapped.host));
    return mapped;
}

static void map_code(core *self, uint32_t address, const void *code, uint32_t bytes)
{
    must(uc_mem_map(self->engine, address, whole_pages(bytes), UC_PROT_READ | UC_PROT_EXEC));
    must(uc_mem_write(self->engine, address, code, bytes));
}

core *core_open(const image *program, uint32_t ram_bytes, core_metering metering)
{
    static const int models[] = {
        [IMAGE_CORTEX_M0] = UC_CPU_ARM_CORTEX_M0,
        [IMAGE_CORTEX_M4] = UC_CPU_ARM_CORTEX_M4,
        [IMAGE_CORTEX_R5F] = UC_CPU_ARM_CORTEX_R5F,
        [IMAGE_RV32] = UC_CPU_RISCV32_SIFIVE_E31,
    };

    core *self = must_calloc(1, sizeof *self);
    self->program = program;
    self->kind = program->cpu == IMAGE_RV32 ? &riscv : &arm;
    self->metering = metering;
    must(uc_open(self->kind->name, self->kind->mode, &self->engine));
    must(uc_ctl_set_cpu_model(self->engine, models[program->cpu]));

    map_code(self, IMAGE_CODE, program->code, sizeof program->code);
    map_code(self, LANDING, self->kind->branch_to_itself, sizeof self->kind->branch_to_itself);
    must(uc_mem_map(self->engine, STACK_TOP - STACK_BYTES, STACK_BYTES,
                    UC_PROT_READ | UC_PROT_WRITE));
    self->statics = map_window(self, IMAGE_DATA, sizeof program->data);
    memcpy(self->statics.host, program->data, sizeof program->data);
    self->ram = map_window(self, CORE_RAM, ram_bytes);
    memset(self->ram.host, CORE_RAM_FILL, self->ram.bytes);

    add_hook(self, UC_HOOK_CODE, on_landing, LANDING, LANDING);
    if (metering != CORE_UNMETERED) {
        self->decoder = must_open_decoder();
        self->prices = must_calloc(IMAGE_SEGMENT_BYTES / 2, sizeof *self->prices);
        add_hook(self, UC_HOOK_BLOCK, on_block, IMAGE_CODE, IMAGE_CODE + IMAGE_SEGMENT_BYTES - 1);
    }
    if (metering == CORE_WATCHED) {
        add_hook(self, UC_HOOK_CODE, watch_stack, IMAGE_CODE, IMAGE_CODE + IMAGE_SEGMENT_BYTES - 1);
    }
    if (program->cpu == IMAGE_CORTEX_R5F) {
        set_register(self, UC_ARM_REG_CPSR,
                     get_register(self, UC_ARM_REG_CPSR) & ~(uint32_t)CPSR_MASKS);
    } else if (program->cpu == IMAGE_RV32) {
        set_register(self, UC_RISCV_REG_MSTATUS, MSTATUS_MIE);
    }
    return self;
}

void core_close(core *self)
{
    uc_close(self->engine);
    if (self->prices != NULL) {
        arm_decoder_close(&self->decoder);
    }
    free(self->prices);
    free(self->statics.host);
    free(self->ram.host);
    free(self);
}

core_result core_call(core *self, uint32_t function, core_arguments arguments)
{
    for (size_t i = 0; i < COUNT_OF(arguments.words); i++) {
        set_register(self, self->kind->first_argument + (int)i, arguments.words[i]);
    }
    set_register(self, self->kind->stack_pointer, STACK_TOP);
    set_register(self, self->kind->return_address, LANDING | 1); // RISC-V ignores the Thumb bit.
    self->call = (core_result){0};
    self->fall_through = NOWHERE;
    self->returned = false;

    const uc_err error = uc_emu_start(self->engine, function, NOWHERE, 0, 0);

    core_result result = self->call;
    if (error != UC_ERR_OK) {
        result.crash = uc_strerror(error);
    } else if (!self->returned) {
        result.crash = "The call does not return";
    }
    result.value = get_register(self, self->kind->first_argument);
    result.ends_masked = self->is_masked;
    return result;
}

core_result core_call_named(core *self, const char *name, core_arguments arguments)
{
    const core_result result = core_call(self, image_function(self->program, name), arguments);
    if (result.crash != NULL) {
        errx(EXIT_BROKEN, "%s: %s", name, result.crash);
    }
    return result;
}

uint8_t *core_memory(core *self, uint32_t address, uint32_t bytes)
{
    const window *near = address >= CORE_RAM ? &self->ram : &self->statics;
    const uint32_t offset = address - near->address;
    if ((uint64_t)offset + bytes > near->bytes) {
        errx(EXIT_BROKEN, "the target has no %u bytes of RAM at %#x", bytes, address);
    }
    return near->host + offset;
}
