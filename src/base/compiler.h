/// Everything that is not plain C11, each with a plain C11 stand-in.
#ifndef ALLOT_BASE_COMPILER_H
#define ALLOT_BASE_COMPILER_H

#include <allot/config.h>
#include <allot/origin.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Every function is defined with one of these in front, which also places it in
// ALLOT_CODE_SECTION:
//
//   ALLOT_FUNCTION   an ordinary function
//   ALLOT_COLD       one for failures, kept out of the paths that call it
//   ALLOT_APART      a file's own function that must not be inlined
//   ALLOT_INLINE     a helper of a few instructions
//   ALLOT_STEP       a part of a hot path: inlined for speed, shared when optimising for size
//   ALLOT_IN_CALLER  one that is inlined even unoptimised, for ALLOT_CALLER to mean its caller's
//   ALLOT_OPERATION  one for a table, which may be inlined where the table is known
//   ALLOT_DEFAULT    one that the program may replace
//
// ALLOT_FLATTEN, before one of those, inlines what the function calls, unless optimising for size.

#if ALLOT_PLAIN_C

#include <string.h>

// A compiler with other syntax for sections is given it in ALLOT_FUNCTION_PREFIX.
#ifdef ALLOT_FUNCTION_PREFIX
#define ALLOT_FUNCTION ALLOT_FUNCTION_PREFIX
#elif defined(ALLOT_CODE_SECTION)
#error "plain C cannot name a section: define ALLOT_FUNCTION_PREFIX in place of ALLOT_CODE_SECTION"
#else
#define ALLOT_FUNCTION
#endif

#define ALLOT_PLACED ALLOT_FUNCTION
#define ALLOT_COLD ALLOT_FUNCTION
#define ALLOT_APART ALLOT_FUNCTION static
#define ALLOT_INLINE ALLOT_FUNCTION static inline
#define ALLOT_STEP ALLOT_INLINE
#define ALLOT_FLATTEN
#define ALLOT_WEAK
#define ALLOT_WEAK_VARIABLE
#define ALLOT_FOR_SIZE 0
#define ALLOT_TRAP() for (volatile bool stopped = true; stopped;)
#define ALLOT_MEMCPY memcpy
#define ALLOT_MEMMOVE memmove
#define ALLOT_MEMSET memset
#define ALLOT_MAY_ALIAS

#else

// Bookkeeping lies in memory that is poisoned for everyone else.
#if ALLOT_SANITIZER
#define ALLOT_UNSANITIZED __attribute__((no_sanitize_address))
#else
#define ALLOT_UNSANITIZED
#endif
#ifdef ALLOT_CODE_SECTION
#define ALLOT_PLACED ALLOT_UNSANITIZED __attribute__((section(ALLOT_CODE_SECTION)))
#else
#define ALLOT_PLACED ALLOT_UNSANITIZED
#endif

#define ALLOT_FUNCTION ALLOT_PLACED ALLOT_KEEPS_CALLER

#define ALLOT_COLD ALLOT_FUNCTION __attribute__((cold, noinline))
#ifdef __OPTIMIZE__
#define ALLOT_INLINE ALLOT_PLACED __attribute__((always_inline, unused)) static inline
#else
// Unoptimised, each inlined copy would keep its own variables, in frames of over a kilobyte.
#define ALLOT_INLINE ALLOT_PLACED __attribute__((unused)) static inline
#endif
#define ALLOT_APART ALLOT_FUNCTION __attribute__((noinline)) static
#define ALLOT_WEAK_VARIABLE __attribute__((weak))
// With -flto, GCC inlines a weak function even where an object built without it has the strong one.
#if defined(__clang__) || __GNUC__ < 8
#define ALLOT_WEAK __attribute__((weak, noinline))
#else
#define ALLOT_WEAK __attribute__((weak, noipa))
#endif
#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define ALLOT_FOR_SIZE 1
#define ALLOT_STEP ALLOT_PLACED __attribute__((unused)) static inline
#define ALLOT_FLATTEN
#else
#define ALLOT_FOR_SIZE 0
#define ALLOT_STEP ALLOT_INLINE
#define ALLOT_FLATTEN __attribute__((flatten))
#endif
#define ALLOT_TRAP() __builtin_trap()
#define ALLOT_MEMCPY __builtin_memcpy
#define ALLOT_MEMMOVE __builtin_memmove
#define ALLOT_MEMSET __builtin_memset
#define ALLOT_MAY_ALIAS __attribute__((may_alias))

#endif

// To a coverage tool, all conditions in a macro's argument are one. Without a macro they are apart.
#ifdef ALLOT_MEASURES_COVERAGE
#define ALLOT_LIKELY
#define ALLOT_UNLIKELY
#elif ALLOT_PLAIN_C
#define ALLOT_LIKELY(condition) (condition)
#define ALLOT_UNLIKELY(condition) (condition)
#else
#define ALLOT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ALLOT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#endif

#define ALLOT_DEFAULT ALLOT_FUNCTION ALLOT_WEAK
#define ALLOT_IN_CALLER ALLOT_PLACED ALLOT_HEADER_INLINE
#define ALLOT_OPERATION ALLOT_PLACED static inline

// Whether ThreadSanitizer is on.
#if !ALLOT_PLAIN_C && defined(__SANITIZE_THREAD__)
#define ALLOT_WATCHED_FOR_RACES
#elif !ALLOT_PLAIN_C && defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define ALLOT_WATCHED_FOR_RACES
#endif
#endif

// ALLOT_PEEKING is for a helper that looks whether bookkeeping is still where it was. If it is not,
// the words are the program's, and may be changing: the look is made to tolerate that.
#ifdef ALLOT_WATCHED_FOR_RACES
#define ALLOT_PEEKING ALLOT_APART __attribute__((no_sanitize("thread"), flatten, unused))
#else
#define ALLOT_PEEKING ALLOT_INLINE
#endif

/// Whether a word's low byte comes first in memory. Compilers fold this to a constant.
ALLOT_INLINE bool is_little_endian(void)
{
    const uint32_t one = 1;
    return *(const unsigned char *)&one == 1;
}

/// A word of bookkeeping in memory that the program has used, or will use, as other types.
typedef uint32_t ALLOT_MAY_ALIAS allot_word;

// Without an instruction to count zeros, the builtin would call a library routine, which nothing
// promises to be free of loops or to lie in ALLOT_CODE_SECTION.
#if !ALLOT_PLAIN_C &&                                                                              \
    ((defined(__ARM_FEATURE_CLZ) && (defined(__thumb2__) || !defined(__thumb__))) ||               \
     defined(__x86_64__) || defined(__i386__) || defined(__riscv_zbb))

#define ALLOT_COUNTS_ZEROS 1

/// The zeros above the highest set bit. `bits` is not zero.
ALLOT_INLINE uint32_t leading_zeros(uint32_t bits)
{
    return (uint32_t)__builtin_clz(bits);
}

/// The zeros below the lowest set bit. `bits` is not zero.
ALLOT_INLINE uint32_t trailing_zeros(uint32_t bits)
{
    return (uint32_t)__builtin_ctz(bits);
}

#else

#define ALLOT_COUNTS_ZEROS 0

ALLOT_STEP uint32_t leading_zeros(uint32_t bits)
{
    const uint32_t halves = bits >> 16 == 0 ? 16U : 0U;
    const uint32_t bytes = bits << halves >> 24 == 0 ? halves + 8U : halves;
    const uint32_t nibbles = bits << bytes >> 28 == 0 ? bytes + 4U : bytes;
    // The constant is a table of two-bit answers, one for each value of the top nibble.
    return nibbles + (0x55ACU >> (bits << nibbles >> 28 << 1) & 3U);
}

ALLOT_INLINE uint32_t trailing_zeros(uint32_t bits)
{
    return 31U - leading_zeros(bits & (0U - bits));
}

#endif

/// Returns `value`, but the optimiser forgets where it came from. That stops it keeping the
/// ingredients in registers, which a hot path would have to save and restore.
ALLOT_INLINE uint32_t opaque(uint32_t value)
{
#if !ALLOT_PLAIN_C && !ALLOT_FOR_SIZE
    __asm__("" : "+r"(value));
#endif
    return value;
}

/// Returns a constant that is about to be multiplied by. For Thumb-1, GCC would otherwise replace
/// the one multiplication with as many as 16 shifts and sums.
ALLOT_INLINE uint32_t as_factor(uint32_t constant)
{
#if defined(__thumb__) && !defined(__thumb2__)
    return opaque(constant);
#else
    return constant;
#endif
}

/// Starts to fetch a line that is about to be written. Only a core that may share it with another
/// through caches gains by that.
ALLOT_INLINE void prefetch_for_writing(const void *address)
{
#if !ALLOT_PLAIN_C && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch(address, 1);
#else
    (void)address;
#endif
}

#if !ALLOT_PLAIN_C && (defined(__x86_64__) || defined(__i386__) || defined(__aarch64__))
#define ALLOT_PREFETCHES 1
#else
#define ALLOT_PREFETCHES 0
#endif

/// Starts to bring `address`, which need not be valid, into the cache.
ALLOT_INLINE void prefetch(const void *address)
{
#if ALLOT_PREFETCHES
    __builtin_prefetch(address);
    __asm__ volatile(""); // Or GCC drops a loop that does nothing else.
#else
    (void)address;
#endif
}

/// About a * b / 2^32, and never more.
ALLOT_INLINE uint32_t high_product(uint32_t a, uint32_t b)
{
#if UINTPTR_MAX > UINT32_MAX || defined(__i386__) || defined(__thumb2__)
    return (uint32_t)((uint64_t)a * b >> 32);
#else
    // A wide product might be a call to the compiler's library.
    return (a >> 16) * (b >> 16) + ((a >> 16) * (b & 0xFFFFU) >> 16) +
           ((a & 0xFFFFU) * (b >> 16) >> 16);
#endif
}

/// Writes 16 bytes, at once if it can: a processor stalls on reading at once what it wrote in
/// parts.
ALLOT_INLINE void write_pair(void *to, uint64_t first, uint64_t second)
{
#if ALLOT_PREFETCHES && UINTPTR_MAX > UINT32_MAX
    const uint64_t pair __attribute__((vector_size(16))) = {first, second};
#else
    const uint64_t pair[] = {first, second};
#endif
    ALLOT_MEMCPY(to, &pair, sizeof pair);
}

/// Sets `*difference` to a - b, wrapped, and returns whether it did wrap.
ALLOT_INLINE bool subtraction_wraps(uint32_t a, uint32_t b, uint32_t *difference)
{
#if ALLOT_PLAIN_C
    *difference = a - b;
    return b > a;
#else
    return __builtin_sub_overflow(a, b, difference);
#endif
}

/// `count` times `bytes`, or SIZE_MAX, which every allocator refuses, if that overflows.
ALLOT_INLINE size_t saturating_product(size_t count, size_t bytes)
{
#if ALLOT_PLAIN_C
    return bytes != 0 && count > SIZE_MAX / bytes ? SIZE_MAX : count * bytes;
#else
    size_t product = 0;
    return __builtin_mul_overflow(count, bytes, &product) ? SIZE_MAX : product;
#endif
}

#endif
