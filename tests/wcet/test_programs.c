// Random Thumb programs, with branches, loops, calls, locals and masks, run on the emulator. No run
// may exceed a bound. This tries what single instructions cannot: joins, turns and summaries.
#include "suites.h"

#include "support/support.h"
#include "wcet/bound.h"

#include <string.h>

// For a longer run.
#ifndef BATCHES
#define BATCHES 2
#endif

enum {
    PROGRAMS = 200,
    FUNCTIONS = 3, ///< Each may call those after it.
    FUNCTION_BYTES = 256,
    STATEMENTS = 14,
    RUNS = 12,

    // Registers. r0 to r3 hold data.
    COUNTER = 4,
    KEY = 5,
    FUEL = 7, ///< From the caller. Each uncounted turn uses some up, so that every run ends.
};

typedef struct writer {
    image *program;
    uint32_t address;
    seeded_random random;
} writer;

static uint32_t pick(writer *self, uint32_t limit)
{
    return random_below(&self->random, limit);
}

static void emit(writer *self, uint32_t halfword)
{
    const uint16_t bits = (uint16_t)halfword;
    memcpy(&self->program->code[self->address], &bits, sizeof bits);
    self->address += 2;
}

static void emit_branch(writer *self, uint32_t condition, uint32_t target)
{
    emit(self, 0xD000 | condition << 8 | ((target - self->address - 4) / 2 & 0xFF));
}

static void emit_calculation(writer *self)
{
    const uint32_t pair = pick(self, 4) << 3 | pick(self, 4);
    const uint32_t choices[] = {
        0x2000 | pick(self, 4) << 11 | pick(self, 4) << 8 | pick(self, 12), // MOV, CMP, ADD, SUB
        0x2800 | pick(self, 4) << 8 | pick(self, 12),                       // CMP
        0x4280 | pair,                                                      // CMP of registers
        0x4000 | pick(self, 16) << 6 | pair,                                // Any of two registers
        0x1800 | pick(self, 4) << 9 | pick(self, 4) << 6 | pair,            // ADD, SUB
        pick(self, 3) << 11 | pick(self, 32) << 6 | pair,                   // Shifts
        0x4600 | pair,                                                      // MOV
        0xB200 | pick(self, 4) << 6 | pair,                                 // Extensions
        0x9000 | pick(self, 2) << 11 | pick(self, 4) << 8 | pick(self, 2),  // STR, LDR of a local
    };
    emit(self, choices[pick(self, COUNT_OF(choices))]);
}

static void emit_call(writer *self, uint32_t target)
{
    emit(self, 0xF000);
    emit(self, 0xF800 | (target - self->address - 2) / 2);
}

static void emit_statements(writer *self, uint32_t count, uint32_t callees);

// NOLINTNEXTLINE(misc-no-recursion): each level has fewer statements
static void emit_compound(writer *self, uint32_t count, uint32_t callees)
{
    const uint32_t kind = pick(self, 8);
    const uint32_t start = self->address;
    if (kind == 7) {
        emit(self, 0xF3EF); // MRS from PRIMASK
        emit(self, 0x8010 | KEY << 8);
        emit(self, 0xB672); // CPSID
    } else {
        // The counter's start, or a NOP that a branch may replace.
        emit(self, kind == 5 ? 0x2000 | COUNTER << 8 | pick(self, 6) : 0xBF00);
    }
    emit_statements(self, count, callees);
    if (kind == 7) {
        emit(self, 0xF380 | KEY); // MSR to PRIMASK
        emit(self, 0x8810);
    } else if (kind >= 5) {
        // An inner loop leaves the counter below zero, which ends an outer one too.
        emit(self, 0x3801 | (kind == 5 ? (uint32_t)COUNTER : FUEL) << 8);
        emit_branch(self, 5, start + 2);
    } else {
        const uint32_t end = self->address;
        self->address = start;
        emit_branch(self, pick(self, 14), end);
        self->address = end;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): see emit_compound
static void emit_statements(writer *self, uint32_t count, uint32_t callees)
{
    while (count-- > 0) {
        const uint32_t kind = pick(self, 12);
        const uint32_t inner = pick(self, count + 1) / 2 + (count != 0);
        if (kind < 4) {
            emit_compound(self, inner, callees);
            count -= inner;
        } else if (kind == 4 && callees != 0) {
            const uint32_t own = self->address / FUNCTION_BYTES;
            emit_call(self, (own + 1 + pick(self, callees)) * FUNCTION_BYTES);
        } else if (kind == 5) {
            emit(self, 0xBF04 | pick(self, 14) << 4 | pick(self, 2) << 3); // ITT, ITE
            emit_calculation(self);
            emit_calculation(self);
        } else {
            emit_calculation(self);
        }
    }
}

static code_function emit_function(writer *self, uint32_t number)
{
    const uint32_t start = self->address = (number + 1) * FUNCTION_BYTES;
    const bool is_first = number % FUNCTIONS == 0;
    emit(self, 0xB533); // PUSH {r0, r1, r4, r5, lr}: the first two are the locals.
    if (is_first) {
        emit(self, 0x4618 | FUEL); // MOV from r3
    }
    emit_statements(self, STATEMENTS, FUNCTIONS - 1 - number % FUNCTIONS);
    if (is_first) {
        emit(self, 0xB662); // CPSIE
    }
    emit(self, 0xB002); // ADD SP, #8
    emit(self, 0xBD30); // POP {r4, r5, pc}
    return (code_function){"", start + 1, self->address - start, ROLE_ORDINARY};
}

static observed run_program(writer *self, core *target, code_pointer entry)
{
    observed worst = {0};
    for (uint32_t i = 0; i < RUNS; i++) {
        core_arguments arguments = {{0, 0, 0, pick(self, 12)}};
        for (size_t j = 0; j < 3; j++) {
            arguments.words[j] =
                pick(self, 16) - 4 + (pick(self, 4) == 0 ? pick(self, 4) << 30 : 0);
        }
        observe(&worst, core_call(target, entry, arguments));
    }
    return worst;
}

/// Returns how many of the programs reached their bound on time exactly.
static uint32_t try_batch(uint64_t seed)
{
    static code_function functions[PROGRAMS * FUNCTIONS];
    writer self = {must_calloc(1, sizeof(image)), .random = {seed}};
    self.program->cpu = IMAGE_CORTEX_M4;
    for (uint32_t i = 0; i < COUNT_OF(functions); i++) {
        functions[i] = emit_function(&self, i);
    }
    code_section section = {IMAGE_CODE, IMAGE_SEGMENT_BYTES, self.program->code, true};
    const code_map code = {&section, 1, functions, COUNT_OF(functions), NULL, 0, NULL, 0};
    analysis *summaries = analysis_open(&code);
    core *target = core_open(self.program, 0, CORE_WATCHED);
    uint32_t exact = 0;
    for (size_t i = 0; i < COUNT_OF(functions); i += FUNCTIONS) {
        const function_bounds bounds = analysis_bound(summaries, functions[i].entry);
        const observed worst = run_program(&self, target, functions[i].entry);
        free(bounds.remarks);
        if (!is_within_bounds(worst, &bounds) || (bounds.unbounded & FIGURE_STACK) != 0) {
            fail_msg("seed %u, at %#x: %u cycles and %u masked, beside bounds of %u and %u",
                     (unsigned)seed, functions[i].entry, (unsigned)worst.time.cycles,
                     (unsigned)worst.masked.cycles, (unsigned)bounds.time.cycles,
                     (unsigned)bounds.masked.cycles);
        }
        exact += bounds.unbounded == 0 && bounds.time.cycles == worst.time.cycles;
    }
    core_close(target);
    analysis_close(summaries);
    free(self.program);
    return exact;
}

static void no_run_of_a_random_program_exceeds_its_bounds(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= BATCHES; seed++) {
        assert_in_range(try_batch(seed), PROGRAMS / 20, PROGRAMS);
    }
}

int run_program_tests(void)
{
    const struct CMUnitTest programs[] = {
        cmocka_unit_test(no_run_of_a_random_program_exceeds_its_bounds),
    };
    return cmocka_run_group_tests(programs, NULL, NULL);
}
