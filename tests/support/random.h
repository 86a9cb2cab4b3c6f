/// Seeded numbers. Inline, for tests that cannot link testing.c because of its hooks.
#ifndef ALLOT_TESTS_SUPPORT_RANDOM_H
#define ALLOT_TESTS_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/// The next number of the sequence that a nonzero `*seed` stands for, below `limit`.
static inline uint32_t random_below(uint32_t *seed, uint32_t limit)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    return (uint32_t)((uint64_t)(*seed * 2654435761U) * limit >> 32);
}

/// A size below 2 to the power of `bits`, each magnitude as likely as the others.
static inline size_t random_size(uint32_t *seed, uint32_t bits)
{
    return random_below(seed, 1U << random_below(seed, bits + 1));
}

#endif
