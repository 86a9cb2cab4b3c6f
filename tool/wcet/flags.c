#include "wcet/flags.h"

/// The members of a machine's `flags` in which each flag is set.
enum {
    WITH_N = 0xFF00,
    WITH_Z = 0xF0F0,
    WITH_C = 0xCCCC,
    WITH_V = 0xAAAA,
};

static uint32_t flags_where(uint32_t with_flag, bool may_be_clear, bool may_be_set)
{
    return (may_be_set ? with_flag : 0) | (may_be_clear ? ANY_FLAGS ^ with_flag : 0);
}

static uint32_t flags_meeting(condition when)
{
    static const uint32_t of_even[] = {WITH_Z,
                                       WITH_C,
                                       WITH_N,
                                       WITH_V,
                                       WITH_C & ~WITH_Z,
                                       ANY_FLAGS ^ WITH_N ^ WITH_V,
                                       (ANY_FLAGS ^ WITH_N ^ WITH_V) & ~WITH_Z,
                                       ANY_FLAGS};
    return of_even[when / 2] ^ (when % 2 == 0 ? 0U : ANY_FLAGS);
}

number flags_carry(const machine *self)
{
    const bool may_be_clear = (self->flags & (ANY_FLAGS ^ WITH_C)) != 0;
    return number_between(!may_be_clear, (self->flags & WITH_C) != 0);
}

void flags_forget(machine *self)
{
    self->flags = ANY_FLAGS;
    self->values[FLAGS_RESULT] = self->values[FLAGS_LEFT] = self->values[FLAGS_RIGHT] = ANY_VALUE;
}

static void set_result(machine *self, const value *result, uint32_t allowed)
{
    const number a = result->number;
    flags_forget(self);
    self->values[FLAGS_RESULT] = *result;
    self->flags = allowed & (ANY_FLAGS ^ (WITH_N & WITH_Z)) &
                  flags_where(WITH_N, number_least(a) < SIGN_BIT, number_most(a) >= SIGN_BIT) &
                  flags_where(WITH_Z, number_most(a) != 0, number_allows(a, 0));
}

void flags_set_by_logic(machine *self, const value *result, number carry)
{
    set_result(self, result,
               flags_where(WITH_C, number_allows(carry, 0), number_allows(carry, 1)) &
                   flags_where(WITH_V, (self->flags & (ANY_FLAGS ^ WITH_V)) != 0,
                               (self->flags & WITH_V) != 0));
}

static uint64_t least_sum(number a, number b, number carry)
{
    return (uint64_t)number_least(a) + number_least(b) + number_least(carry);
}

static uint64_t greatest_sum(number a, number b, number carry)
{
    return (uint64_t)number_most(a) + number_most(b) + number_most(carry);
}

void flags_set_by_sum(machine *self, const value *result, const value *left, const value *right,
                      bool inverts, number carry)
{
    const number a = left->number;
    const number b = inverts ? number_not(right->number) : right->number;
    uint32_t allowed = flags_where(WITH_C, least_sum(a, b, carry) <= UINT32_MAX,
                                   greatest_sum(a, b, carry) > UINT32_MAX);

    // With the sign bit added to both, a sum that fits lies in the middle half of its range.
    const number raised_a = number_plus(a, SIGN_BIT);
    const number raised_b = number_plus(b, SIGN_BIT);
    const uint64_t least = least_sum(raised_a, raised_b, carry);
    const uint64_t most = greatest_sum(raised_a, raised_b, carry);
    const uint64_t limit = 3 * (uint64_t)SIGN_BIT;
    allowed &=
        flags_where(WITH_V, most >= SIGN_BIT && least < limit, least < SIGN_BIT || most >= limit);

    const bool compares = inverts && is_constant(carry) && carry.low == 1;
    set_result(self, result, allowed);
    if (compares) {
        self->flags &= (ANY_FLAGS ^ WITH_Z) | (WITH_C & ~WITH_V);
        self->values[FLAGS_LEFT] = *left;
        self->values[FLAGS_RIGHT] = *right;
    }
}

/// That the value at `lesser` is at least `gap` below that at `greater`, once `bias` is added.
static bool assume_order(machine *self, uint32_t lesser, uint32_t greater, uint32_t gap,
                         uint32_t bias)
{
    const value a = self->values[lesser];
    const value b = self->values[greater];
    const uint32_t least = number_least(number_plus(a.number, bias));
    const uint32_t most = number_most(number_plus(b.number, bias));
    return (uint64_t)least + gap <= most &&
           machine_assume(self, a, number_between(bias, most - gap + bias)) &&
           machine_assume(self, b, number_between(least + gap + bias, bias - 1));
}

static bool assume_result(machine *self, uint32_t low, uint32_t high)
{
    return machine_assume(self, self->values[FLAGS_RESULT], number_between(low, high));
}

/// Without a comparison its operands are unknown and nameless, so that nothing follows from them.
bool flags_assume(machine *self, condition when)
{
    self->flags &= flags_meeting(when);
    if (self->flags == 0) {
        return false;
    }
    const uint32_t bias = when >= IF_NOT_LESS ? SIGN_BIT : 0;
    switch (when) {
    case IF_EQUAL:
        return assume_result(self, 0, 0) &&
               machine_assume(self, self->values[FLAGS_LEFT], self->values[FLAGS_RIGHT].number) &&
               machine_assume(self, self->values[FLAGS_RIGHT], self->values[FLAGS_LEFT].number);
    case IF_NOT_EQUAL:
        return assume_result(self, 1, UINT32_MAX);
    case IF_MINUS:
        return assume_result(self, SIGN_BIT, UINT32_MAX);
    case IF_PLUS:
        return assume_result(self, 0, SIGN_BIT - 1);
    case IF_CARRY:
    case IF_NOT_LESS:
        return assume_order(self, FLAGS_RIGHT, FLAGS_LEFT, 0, bias);
    case IF_NO_CARRY:
    case IF_LESS:
        return assume_order(self, FLAGS_LEFT, FLAGS_RIGHT, 1, bias);
    case IF_HIGHER:
    case IF_GREATER:
        return assume_order(self, FLAGS_RIGHT, FLAGS_LEFT, 1, bias);
    case IF_NOT_HIGHER:
    case IF_NOT_GREATER:
        return assume_order(self, FLAGS_LEFT, FLAGS_RIGHT, 0, bias);
    case IF_OVERFLOW:
    case IF_NO_OVERFLOW:
    case ALWAYS:
        break;
    }
    return true;
}
