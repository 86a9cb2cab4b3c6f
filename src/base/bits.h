/// Bits, alignment and addresses.
#ifndef ALLOT_BASE_BITS_H
#define ALLOT_BASE_BITS_H

#include "base/compiler.h"

/// `count` is from 1 to 31.
ALLOT_INLINE uint32_t rotate_right(uint32_t bits, uint32_t count)
{
    return bits >> count | bits << (32U - count);
}

/// A word with its lowest `count` bits set, or all if it has no more.
ALLOT_INLINE uint32_t low_bits(uint32_t count)
{
    return count < 32U ? (1U << count) - 1U : UINT32_MAX;
}

ALLOT_INLINE uint32_t count_ones(uint32_t bits)
{
    const uint32_t pairs = bits - (bits >> 1 & 0x55555555U);
    const uint32_t nibbles = (pairs & 0x33333333U) + (pairs >> 2 & 0x33333333U);
    return ((nibbles + (nibbles >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

ALLOT_INLINE bool is_power_of_two(size_t value)
{
    return value != 0 && (value & (value - 1U)) == 0;
}

/// The bytes from `address` up to the next multiple of `alignment`, a power of two.
ALLOT_INLINE uintptr_t padding_to(uintptr_t address, uintptr_t alignment)
{
    return (0U - address) & (alignment - 1U);
}

/// `bytes` rounded up to a multiple of `alignment`, a power of two, or SIZE_MAX if that overflows.
ALLOT_INLINE size_t saturating_round_up(size_t bytes, size_t alignment)
{
    const size_t rounded = bytes + padding_to(bytes, alignment);
    return rounded < bytes ? SIZE_MAX : rounded;
}

/// The number that gives 1 when multiplied by `odd`, modulo 2 to the 32.
ALLOT_INLINE uint32_t inverse_of_odd(uint32_t odd)
{
    // Newton's method: an odd number is its own inverse in three bits, and each step doubles that.
    uint32_t inverse = odd;
    for (uint32_t bits = 3; bits < 32U; bits *= 2U) {
        inverse *= 2U - odd * inverse;
    }
    return inverse;
}

/// Addresses are worked out as integers wherever pointer arithmetic could leave its object.
ALLOT_INLINE void *pointer_to(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): see above
}

#endif
