/// What is known of a register or a word on the stack: its number, and where it came from.
#ifndef ALLOT_TOOL_WCET_VALUE_H
#define ALLOT_TOOL_WCET_VALUE_H

#include "wcet/instruction.h"

/// The name of an unknown that is fixed for the run. The first are the registers on entry.
typedef uint32_t symbol;

enum {
    NO_SYMBOL,
    SYMBOL_OF_R0,
    SYMBOL_OF_STACK = SYMBOL_OF_R0 + REGISTER_SP,
    SYMBOL_OF_RETURN = SYMBOL_OF_R0 + REGISTER_LR,
    FIRST_FRESH_SYMBOL,
};

/// One of `count` entries in constant memory, shifted left, plus `addend`.
typedef struct table_entry {
    uint32_t first;
    uint32_t addend;
    uint16_t count; ///< 0 if the value is from no table.
    uint16_t stride;
    uint8_t bytes;
    uint8_t shift;
    bool is_signed;
} table_entry;

typedef struct value {
    number number;
    symbol symbol;
    uint32_t offset; ///< The value is `symbol` plus this.
    table_entry table;
    bool is_saved_mask;
    bool is_case_table;  ///< The address of a switch's table, which no variable can hold.
    bool is_saved_stack; ///< The stack pointer on entry, where a push has put it.
    /// A place in the stack, rounded down. It is then no lower than the entry's plus `offset`.
    bool is_realigned_stack;
} value;

enum {
    MAX_CHOICES = 2048
};

static inline value value_of(number known)
{
    return (value){.number = known};
}

#define ANY_VALUE value_of(ANY_NUMBER)

static inline bool points_into_stack(const value *a)
{
    return a->symbol == SYMBOL_OF_STACK;
}

/// Whether it is what one of r4 to r11 held on entry, which is the caller's alone.
static inline bool is_callers(const value *a)
{
    return a->symbol - (SYMBOL_OF_R0 + REGISTER_R4) < REGISTER_IP - REGISTER_R4;
}

/// What a function puts on the stack only to take it back, and so gives out no pointer to.
static inline bool is_bookkeeping(const value *a)
{
    return is_callers(a) || a->symbol == SYMBOL_OF_RETURN || a->is_saved_stack || a->is_case_table;
}

/// Makes `*a` cover `b` too. If that `widens`, a number that has to grow becomes unknown, so that
/// repeating it comes to an end. Returns whether `*a` changed.
bool value_join(value *a, const value *b, bool widens);

/// `a` + `b` + `carry`, where `b` is inverted first if `inverts`.
value value_add(const value *a, const value *b, bool inverts, number carry);

value value_plus(const value *a, uint32_t addend);
value value_shift(const value *a, shift_kind kind, uint32_t places);

/// What a load of `bytes` from `address` gives, if that is not on the stack. A literal is trusted
/// even where its code lies in RAM.
value value_load(const code_map *code, number address, uint32_t bytes, bool is_signed,
                 bool is_literal);

/// The number of constants that `a` is one of, or 0 if they are more than MAX_CHOICES.
uint32_t value_choices(const value *a);

uint32_t value_choice(const code_map *code, const value *a, uint32_t index);

#endif
