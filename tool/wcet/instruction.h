/// An Arm or Thumb instruction, reduced to the few forms that the analysis tells apart.
#ifndef ALLOT_TOOL_WCET_INSTRUCTION_H
#define ALLOT_TOOL_WCET_INSTRUCTION_H

#include "wcet/code.h"
#include "wcet/number.h"

typedef enum core_register {
    REGISTER_R0 = 0,
    REGISTER_R4 = 4,
    REGISTER_R8 = 8,
    REGISTER_IP = 12,
    REGISTER_SP,
    REGISTER_LR,
    REGISTER_PC,
    NO_REGISTER,
} core_register;

/// As the architecture numbers them: each differs from its opposite in the lowest bit.
typedef enum condition {
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_CARRY,
    IF_NO_CARRY,
    IF_MINUS,
    IF_PLUS,
    IF_OVERFLOW,
    IF_NO_OVERFLOW,
    IF_HIGHER,
    IF_NOT_HIGHER,
    IF_NOT_LESS,
    IF_LESS,
    IF_GREATER,
    IF_NOT_GREATER,
    ALWAYS,
} condition;

/// The ways of masking interrupts, as bits.
enum {
    MASK_F = 1, ///< FAULTMASK, or the CPSR's F bit.
    MASK_I = 2, ///< PRIMASK, or the CPSR's I bit.
    MASK_BASEPRI = 4,
    ALL_MASKS = 7,
};

typedef enum operation {
    OP_OTHER, ///< Does nothing that is followed, beyond what it `spoils`.

    // destination = left OP right. A branch is a move to the PC, and a comparison has no
    // destination.
    OP_ADD,
    OP_ADD_WITH_CARRY,
    OP_MOVE,
    OP_MOVE_TOP,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_MULTIPLY,
    OP_COUNT_ZEROS,
    OP_REVERSE_BYTES,
    OP_FIELD,

    // `left` is the base, and `right` the offset.
    OP_LOAD,
    OP_STORE,
    OP_TABLE_BRANCH,

    // Each acts on the `masks`.
    OP_READ_MASK,
    OP_WRITE_MASK,
    OP_RAISE_MASK,
    OP_READ_STATUS,
    OP_WRITE_STATUS,

    OP_READ_STACK_POINTER,
    OP_SWITCH_STACK,
    OP_SWITCH_MODE,
} operation;

/// What an instruction does besides its operation.
typedef enum control {
    CONTROL_NEXT,
    CONTROL_JUMP,
    CONTROL_CALL,
    CONTROL_TRAP,
    CONTROL_WAIT,
    CONTROL_SUPERVISOR,
    CONTROL_UNKNOWN,  ///< Not an instruction that is understood.
    CONTROL_NOT_CODE, ///< Data, or outside the file.
} control;

typedef struct operand {
    core_register source; ///< Or NO_REGISTER, for `constant`.
    uint32_t constant;
    shift_kind shift;
    uint32_t places;
    core_register places_from; ///< In place of `places`, unless NO_REGISTER.
    bool is_negated;           ///< Subtracted by an addition or an access, and otherwise inverted.
} operand;

typedef struct transfer {
    uint32_t bytes;        ///< In all.
    uint32_t displacement; ///< Added to the address, but never written back.
    uint8_t registers[16]; ///< From the lowest address up. Floating-point ones are not listed.
    uint32_t count;
    bool is_post_indexed;
    bool writes_back;
} transfer;

typedef struct instruction {
    code_pointer place;
    code_pointer next;
    uint32_t pc; ///< As the instruction reads it.
    uint32_t cycles;
    uint8_t next_it_state;
    condition when;
    core_register tested; ///< For CBZ and CBNZ, whose `when` compares it with 0.
    control control;
    operation operation;
    core_register destination;
    operand left;
    operand right;
    transfer transfer;
    uint32_t field_first;
    uint32_t field_width;
    uint32_t masks;
    uint32_t reads;  ///< For OP_OTHER, a bit for each register that it may read,
    uint32_t spoils; ///< and for each that it leaves unknown.
    bool is_signed;
    bool sets_flags;
    bool stays_in_thumb; ///< A jump that ignores its target's lowest bit.
    bool returns_from_exception;
} instruction;

/// `it_state` is the architecture's ITSTATE: 0 outside an IT block.
instruction instruction_at(arm_decoder *decoder, const code_map *code, code_pointer place,
                           uint8_t it_state);

/// Whether it jumps or calls to a constant, which is then in `right`.
static inline bool is_direct(const instruction *branch)
{
    return branch->operation == OP_MOVE && branch->destination == REGISTER_PC &&
           branch->right.source == NO_REGISTER && !branch->right.is_negated;
}

#endif
