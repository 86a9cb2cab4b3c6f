/// What is known of a 32-bit number: a range, which may wrap past zero, and some of its bits.
///
/// Each operation gives a superset of the results that its operands allow, and the exact result of
/// constants.
#ifndef ALLOT_TOOL_WCET_NUMBER_H
#define ALLOT_TOOL_WCET_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#define SIGN_BIT 0x80000000U

typedef struct number {
    uint32_t low;
    uint32_t span;  ///< It is `low` plus at most this.
    uint32_t zeros; ///< The bits that are clear for certain,
    uint32_t ones;  ///< and those that are set.
} number;

#define ANY_NUMBER ((number){.span = UINT32_MAX})

typedef enum shift_kind {
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_SIGNED,
    SHIFT_ROTATE,
} shift_kind;

number number_exactly(uint32_t constant);

/// Counting up from `low`, and through zero if `high` is less.
number number_between(uint32_t low, uint32_t high);

number number_with_bits(uint32_t zeros, uint32_t ones);

static inline bool is_constant(number a)
{
    return a.span == 0;
}

bool number_equals(number a, number b);
bool number_allows(number a, uint32_t constant);

/// As unsigned.
uint32_t number_least(number a);
uint32_t number_most(number a);

/// A power of two, of which the difference of any two values is a multiple.
uint32_t number_stride(number a);

number number_join(number a, number b);

/// Narrows `*a` to what `b` allows too. False if that is nothing.
bool number_meet(number *a, number b);

/// `carry` is within 0 and 1.
number number_add(number a, number b, number carry);

/// `a` plus a constant.
number number_plus(number a, uint32_t addend);

number number_not(number a);
number number_and(number a, number b);
number number_or(number a, number b);
number number_xor(number a, number b);
number number_multiply(number a, number b);
number number_shift(number a, shift_kind kind, uint32_t places);
number number_leading_zeros(number a);
number number_reverse_bytes(number a);

/// The `width` bits, from 1 to 32, from bit `first` up, extended to a word.
number number_field(number a, uint32_t first, uint32_t width, bool is_signed);

#endif
