// Random instructions, run both by the analysis and by Unicorn. Whatever the analysis is told of
// the registers beforehand, what it says of them afterwards must allow what Unicorn leaves there.
#include "suites.h"

#include "emulator/cycles.h"
#include "support/support.h"
#include "wcet/execute.h"

#include <stdio.h>
#include <string.h>
#include <unicorn/unicorn.h>

// For a longer run, up to 65,536 of each kind.
#ifndef ENCODINGS
#define ENCODINGS 3000
#endif

enum {
    /// Code and data, in which each instruction has a word to itself.
    MEMORY = 0x10000,
    MEMORY_BYTES = 0x40000,
    STACK = 0x100000,
    STACK_BYTES = 0x1000,
    STACK_POINTER = STACK + STACK_BYTES / 2,
    FRAME_WORDS = 8,
    SUPERVISOR_MODE = 0x13,
    THUMB_BIT = 0x20,
};

typedef struct twin {
    uc_engine *engine;
    arm_decoder decoder;
    code_map code;
    seeded_random random;
    uint32_t mistakes;
    uint32_t stack[STACK_BYTES / 4];
    uint8_t memory[MEMORY_BYTES];
} twin;

static uint32_t random_word(twin *self)
{
    return random_below(&self->random, 1 << 16) << 16 | random_below(&self->random, 1 << 16);
}

/// Often near an edge, or an address.
static uint32_t random_content(twin *self)
{
    static const uint32_t near[] = {4, 36, SIGN_BIT, 0};
    const uint32_t kind = random_below(&self->random, 10);
    if (kind < COUNT_OF(near)) {
        return near[kind] + random_below(&self->random, 8) - 4;
    }
    return kind < 8 ? MEMORY + MEMORY_BYTES / 2 + 4 * random_below(&self->random, 64)
                    : random_word(self) >> random_below(&self->random, 32);
}

static value blurred(twin *self, uint32_t truth, bool is_exact)
{
    number known = number_exactly(truth);
    for (uint32_t i = is_exact ? 0 : random_below(&self->random, 3); i > 0; i--) {
        const uint32_t change = random_word(self) >> random_below(&self->random, 32);
        const uint32_t others[] = {truth + change, truth - change, truth ^ change};
        known = number_join(known, number_exactly(others[random_below(&self->random, 3)]));
    }
    return value_of(known);
}

static int unicorn_name(uint32_t index)
{
    static const int last[] = {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC};
    return index < REGISTER_SP ? UC_ARM_REG_R0 + (int)index : last[index - REGISTER_SP];
}

static uint32_t real_register(const twin *self, int name)
{
    uint32_t content = 0;
    uc_reg_read(self->engine, name, &content);
    return content;
}

static machine *set_up_both(twin *self, bool is_exact)
{
    machine *model = machine_new(ALL_MASKS);
    const uint32_t flags = random_below(&self->random, 16);
    const uint32_t status = flags << 28 | SUPERVISOR_MODE;
    uc_reg_write(self->engine, UC_ARM_REG_CPSR, &status);
    model->flags = 1U << flags | (is_exact ? 0 : random_below(&self->random, ANY_FLAGS));
    for (uint32_t i = 0; i < REGISTER_PC; i++) {
        const uint32_t content = i == REGISTER_SP ? STACK_POINTER : random_content(self);
        uc_reg_write(self->engine, unicorn_name(i), &content);
        if (i != REGISTER_SP) {
            model->values[i] = blurred(self, content, is_exact);
        }
    }
    for (uint32_t i = 0; i < FRAME_WORDS; i++) {
        const value word =
            blurred(self, self->stack[STACK_BYTES / 8 + i] = random_word(self), true);
        machine_store(model, 4 * i, &word);
    }
    return model;
}

static bool allows(const value *model, uint32_t truth)
{
    return number_allows(model->number, truth) &&
           (!points_into_stack(model) || truth == STACK_POINTER + model->offset);
}

static bool may_go_to(const twin *self, const instruction *is, const value *target,
                      code_pointer truth)
{
    const uint32_t count = value_choices(target);
    bool may = count == 0;
    for (uint32_t i = 0; i < count; i++) {
        const code_pointer choice = value_choice(&self->code, target, i) | is->stays_in_thumb;
        may |= choice == truth || choice % 4 == 2;
    }
    return may;
}

static bool agrees(const twin *self, const instruction *is, machine *model, bool has_run)
{
    const uint32_t status = real_register(self, UC_ARM_REG_CPSR);
    const code_pointer next = real_register(self, UC_ARM_REG_PC) | ((status & THUMB_BIT) != 0);
    const bool jumps = has_run && is->control != CONTROL_NEXT;
    if (jumps && is->control == CONTROL_CALL) {
        model->values[REGISTER_LR] = value_of(number_exactly(is->next));
    }
    bool is_right =
        (model->flags >> (status >> 28) & 1U) != 0 &&
        (jumps ? may_go_to(self, is, &model->values[REGISTER_PC], next) : next == is->next);
    for (uint32_t i = 0; i < REGISTER_PC; i++) {
        is_right &= allows(&model->values[i], real_register(self, unicorn_name(i)));
    }
    for (uint32_t i = 0; i < model->slot_count; i++) {
        uint32_t word = 0;
        uc_mem_read(self->engine, STACK_POINTER + model->slot_offsets[i], &word, sizeof word);
        is_right &= allows(&model->values[FIRST_SLOT + i], word);
    }
    return is_right;
}

/// Whether the two agree, also after a branch on any condition that the real flags meet.
static bool agrees_on_conditions(twin *self, execution *run, const instruction *is, machine *model,
                                 bool has_run)
{
    bool is_right = agrees(self, is, model, has_run);
    machine *real = machine_new(0);
    for (int i = 0; i < 3 && is_right; i++) {
        const instruction branch = {.when = (condition)random_below(&self->random, ALWAYS),
                                    .tested = NO_REGISTER};
        real->flags = 1U << (real_register(self, UC_ARM_REG_CPSR) >> 28);
        const bool holds = assume_condition(run, real, &branch, true);
        is_right = assume_condition(run, model, &branch, holds) && agrees(self, is, model, has_run);
    }
    free(real);
    return is_right;
}

/// False if the instruction was not one to compare.
static bool compare_once(twin *self, code_pointer place, bool is_exact)
{
    const instruction is = instruction_at(&self->decoder, &self->code, place, 0);
    if (is.control > CONTROL_CALL || is.next_it_state != 0 || is.returns_from_exception ||
        is.operation >= OP_READ_MASK) {
        return false;
    }
    machine *before = set_up_both(self, is_exact);
    const uc_err error = uc_emu_start(self->engine, place, 0, 0, 1);
    const bool has_ended = error == UC_ERR_OK || error == UC_ERR_FETCH_UNMAPPED;
    bool is_right = !has_ended;
    for (int holds = is.when == ALWAYS; holds <= 1 && !is_right; holds++) {
        execution run = {&self->code, FIRST_FRESH_SYMBOL, .follows_masks = false};
        machine *model = machine_copy(before);
        if (is.when == ALWAYS || assume_condition(&run, model, &is, holds)) {
            if (holds) {
                execute(&run, model, &is);
            }
            is_right = agrees_on_conditions(self, &run, &is, model, holds);
        }
        free(model);
    }
    free(before);
    if (!is_right) {
        const encoding found = arm_decode(&self->decoder, set_at(place), address_at(place),
                                          &self->memory[address_at(place) - MEMORY], 4);
        print_error("%08x is misread: %s %s\n", found.bits,
                    found.details == NULL ? "" : found.details->mnemonic,
                    found.details == NULL ? "" : found.details->op_str);
        self->mistakes++;
    }
    return has_ended;
}

typedef uint32_t encoding_maker(twin *self);

static void compare_many(instruction_set set, encoding_maker *make)
{
    twin *self = must_calloc(1, sizeof *self);
    code_section section = {MEMORY, MEMORY_BYTES, self->memory, true};
    self->code = (code_map){&section, 1, .functions = NULL};
    self->decoder = must_open_decoder();
    for (size_t i = 0; i < MEMORY_BYTES; i += 4) {
        const uint32_t word = make(self);
        memcpy(&self->memory[i], &word, sizeof word);
    }
    assert_int_equal(uc_open(UC_ARCH_ARM, UC_MODE_ARM, &self->engine), UC_ERR_OK);
    uc_ctl_set_cpu_model(self->engine, UC_CPU_ARM_CORTEX_R5F);
    uc_mem_map(self->engine, MEMORY, MEMORY_BYTES, UC_PROT_READ | UC_PROT_EXEC);
    uc_mem_write(self->engine, MEMORY, self->memory, MEMORY_BYTES);
    uc_mem_map_ptr(self->engine, STACK, STACK_BYTES, UC_PROT_READ | UC_PROT_WRITE, self->stack);
    uint32_t compared = 0;
    for (uint32_t i = 0; i < ENCODINGS; i++) {
        const code_pointer place = MEMORY + 4 * i + (set == SET_THUMB);
        compared += compare_once(self, place, true);
        compared += compare_once(self, place, false);
    }
    const uint32_t mistakes = self->mistakes;
    uc_close(self->engine);
    arm_decoder_close(&self->decoder);
    free(self);
    assert_int_equal(mistakes, 0);
    assert_true(compared > ENCODINGS / 4);
}

static uint32_t short_thumb(twin *self)
{
    return 0xDE00U << 16 | random_below(&self->random, 0xE800);
}

/// The stack pointer is the base of one in four.
static uint32_t long_thumb(twin *self)
{
    uint32_t first = 0xE800 + random_below(&self->random, 0x1800);
    first = random_below(&self->random, 4) == 0 ? (first & ~0xFU) | REGISTER_SP : first;
    // Many encodings need the top of the second halfword to be clear.
    const uint32_t kept = random_below(&self->random, 2) == 0 ? 0x7FFF : 0xFFFF;
    return (random_word(self) & kept) << 16 | first;
}

static uint32_t arm(twin *self)
{
    uint32_t bits = random_word(self) & ~(random_below(&self->random, 2) << 27);
    bits = random_below(&self->random, 4) == 0 ? (bits & ~0xF0000U) | REGISTER_SP << 16 : bits;
    return random_below(&self->random, 2) == 0 ? (bits & 0x0FFFFFFFU) | 0xE0000000 : bits;
}

static void short_thumb_instructions_are_read_as_unicorn_runs_them(void **state)
{
    (void)state;
    compare_many(SET_THUMB, short_thumb);
}

static void long_thumb_instructions_are_read_as_unicorn_runs_them(void **state)
{
    (void)state;
    compare_many(SET_THUMB, long_thumb);
}

static void arm_instructions_are_read_as_unicorn_runs_them(void **state)
{
    (void)state;
    compare_many(SET_ARM, arm);
}

int run_instruction_tests(void)
{
    const struct CMUnitTest instructions[] = {
        cmocka_unit_test(short_thumb_instructions_are_read_as_unicorn_runs_them),
        cmocka_unit_test(long_thumb_instructions_are_read_as_unicorn_runs_them),
        cmocka_unit_test(arm_instructions_are_read_as_unicorn_runs_them),
    };
    return cmocka_run_group_tests(instructions, NULL, NULL);
}
