#include "wcet/number.h"

#include <sys/param.h>

static const uint64_t MODULUS = UINT64_C(1) << 32;

number number_exactly(uint32_t constant)
{
    return (number){.low = constant, .zeros = ~constant, .ones = constant};
}

bool number_equals(number a, number b)
{
    return a.low == b.low && a.span == b.span && a.zeros == b.zeros && a.ones == b.ones;
}

bool number_allows(number a, uint32_t constant)
{
    return constant - a.low <= a.span && (constant & a.zeros) == 0 && (~constant & a.ones) == 0;
}

static bool wraps(number a)
{
    return a.low + a.span < a.low;
}

uint32_t number_least(number a)
{
    return wraps(a) ? a.ones : a.low;
}

uint32_t number_most(number a)
{
    return wraps(a) ? ~a.zeros : a.low + a.span;
}

uint32_t number_stride(number a)
{
    const uint32_t unknown = ~(a.zeros | a.ones);
    return unknown == 0 ? 1 : unknown & (0U - unknown);
}

/// Two ranges that overlap at both ends share two pieces. The shorter range covers those.
static bool meet_range(number *a, uint32_t low, uint32_t span)
{
    const uint64_t start = low - a->low;
    const uint64_t end = start + span;
    if (start > a->span && end < MODULUS) {
        return false;
    }
    if (start > a->span) {
        a->span = (uint32_t)MIN(a->span, end - MODULUS);
    } else if (end < MODULUS) {
        a->span = (uint32_t)(MIN(a->span, end) - start);
        a->low = low;
    } else if (span < a->span) {
        a->span = span;
        a->low = low;
    }
    return true;
}

/// Lets the range and the bits each narrow the other. False if they contradict.
static bool settle(number *a)
{
    if ((a->zeros & a->ones) != 0 || !meet_range(a, a->ones, ~a->zeros - a->ones)) {
        return false;
    }
    const uint32_t fixed = number_stride(*a) - 1;
    const uint32_t skipped = (a->ones - a->low) & fixed;
    if (skipped > a->span) {
        return false;
    }
    a->span = (a->span - skipped) & ~fixed;
    a->low = a->span == UINT32_MAX ? 0 : a->low + skipped;
    if (!wraps(*a)) {
        const uint32_t differing = a->low ^ (a->low + a->span);
        const uint32_t shared =
            differing == 0 ? UINT32_MAX : ~(UINT32_MAX >> __builtin_clz(differing));
        a->zeros |= ~a->low & shared;
        a->ones |= a->low & shared;
    }
    return (a->zeros & a->ones) == 0;
}

/// A contradiction here means that no run gets this far, so any answer will do.
static number settled(uint32_t low, uint64_t span, uint32_t zeros, uint32_t ones)
{
    number a = {low, (uint32_t)MIN(span, UINT32_MAX), zeros, ones};
    return settle(&a) ? a : ANY_NUMBER;
}

number number_between(uint32_t low, uint32_t high)
{
    return settled(low, high - low, 0, 0);
}

number number_with_bits(uint32_t zeros, uint32_t ones)
{
    return settled(0, UINT32_MAX, zeros, ones);
}

number number_join(number a, number b)
{
    const uint64_t from_a = MAX(a.span, (uint64_t)(b.low - a.low) + b.span);
    const uint64_t from_b = MAX(b.span, (uint64_t)(a.low - b.low) + a.span);
    return settled(from_a <= from_b ? a.low : b.low, MIN(from_a, from_b), a.zeros & b.zeros,
                   a.ones & b.ones);
}

bool number_meet(number *a, number b)
{
    a->zeros |= b.zeros;
    a->ones |= b.ones;
    return meet_range(a, b.low, b.span) && settle(a);
}

number number_add(number a, number b, number carry)
{
    // A bit is known where both operands' are, and the least and the greatest sum agree on it.
    const uint32_t least = a.ones + b.ones + carry.low;
    const uint32_t most = ~a.zeros + ~b.zeros + carry.low + carry.span;
    const uint32_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(least ^ most);
    return settled(a.low + b.low + carry.low, (uint64_t)a.span + b.span + carry.span,
                   ~least & known, least & known);
}

number number_plus(number a, uint32_t addend)
{
    return addend == 0 ? a : number_add(a, number_exactly(addend), number_exactly(0));
}

number number_not(number a)
{
    return (number){~(a.low + a.span), a.span, a.ones, a.zeros};
}

number number_and(number a, number b)
{
    return settled(0, MIN(number_most(a), number_most(b)), a.zeros | b.zeros, a.ones & b.ones);
}

number number_or(number a, number b)
{
    return number_not(number_and(number_not(a), number_not(b)));
}

number number_xor(number a, number b)
{
    return number_with_bits((a.zeros & b.zeros) | (a.ones & b.ones),
                            (a.zeros & b.ones) | (a.ones & b.zeros));
}

number number_multiply(number a, number b)
{
    const uint64_t least = (uint64_t)number_least(a) * number_least(b);
    const uint64_t most = (uint64_t)number_most(a) * number_most(b);
    return settled((uint32_t)least, most - least, 0, 0);
}

static number shift_right(number a, uint32_t places)
{
    const uint32_t least = number_least(a) >> places;
    return settled(least, (number_most(a) >> places) - least, a.zeros >> places, a.ones >> places);
}

static uint32_t rotated(uint32_t bits, uint32_t places)
{
    return bits >> places % 32 | bits << (32 - places % 32) % 32;
}

number number_shift(number a, shift_kind kind, uint32_t places)
{
    if (places == 0) {
        return a;
    }
    if (kind == SHIFT_ROTATE) {
        return number_with_bits(rotated(a.zeros, places), rotated(a.ones, places));
    }
    if (kind == SHIFT_RIGHT_SIGNED) {
        // Adding the sign bit turns signed order into unsigned.
        const uint32_t used = MIN(places, 31);
        return number_plus(shift_right(number_plus(a, SIGN_BIT), used), 0U - (SIGN_BIT >> used));
    }
    if (places >= 32) {
        return number_exactly(0);
    }
    return kind == SHIFT_RIGHT ? shift_right(a, places)
                               : settled(a.low << places, (uint64_t)a.span << places,
                                         ~(~a.zeros << places), a.ones << places);
}

static uint32_t leading_zeros(uint32_t bits)
{
    return bits == 0 ? 32 : (uint32_t)__builtin_clz(bits);
}

number number_leading_zeros(number a)
{
    return number_between(leading_zeros(number_most(a)), leading_zeros(number_least(a)));
}

number number_reverse_bytes(number a)
{
    return number_with_bits(__builtin_bswap32(a.zeros), __builtin_bswap32(a.ones));
}

number number_field(number a, uint32_t first, uint32_t width, bool is_signed)
{
    const number raised =
        number_shift(number_shift(a, SHIFT_ROTATE, first), SHIFT_LEFT, 32 - width);
    return number_shift(raised, is_signed ? SHIFT_RIGHT_SIGNED : SHIFT_RIGHT, 32 - width);
}
