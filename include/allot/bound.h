/// The size of a heap in which no request can fail, whatever the order of the calls.
///
///     static unsigned char memory[160 * 1024];
///     _Static_assert(sizeof memory >= ALLOT_HEAP_BOUND(20000, 100, 1, 1024), "it could fail");
///
/// docs/bounds.md has the proof, and says which calls it covers. `allot size --any-order` prints
/// the same figure, and pools that often need far less.
#ifndef ALLOT_BOUND_H
#define ALLOT_BOUND_H

#include <allot/config.h>

#include <stddef.h>
#include <stdint.h>

/// The bytes to give allot_heap_init, at any address, for a program that never has more than
/// `peak_bytes` requested in `blocks` live blocks, and whose every request is for `smallest` to
/// `largest` bytes. A realloc counts as its old and its new block together. More memory is as safe,
/// and so are further regions, if they are added before the first request.
///
/// It is a uint64_t, and a constant expression if the arguments are. They are evaluated many times.
#define ALLOT_HEAP_BOUND(peak_bytes, blocks, smallest, largest)                                    \
    ALLOT_HEAP_ALIGNED_BOUND(peak_bytes, blocks, smallest, largest, ALLOT_ALIGNMENT)

/// The same, where any request may also ask for a power of two up to `alignment`.
#define ALLOT_HEAP_ALIGNED_BOUND(peak_bytes, blocks, smallest, largest, alignment)                 \
    ALLOT_BOUND_CHECKED(                                                                           \
        (uint64_t)(peak_bytes),                                                                    \
        ALLOT_BOUND_COUNT((uint64_t)(peak_bytes), (uint64_t)(blocks), (uint64_t)(smallest)),       \
        (uint64_t)(smallest), (uint64_t)(largest), (uint64_t)(alignment))

/// For `peak_bytes` or `blocks`, if the other limits are to settle it.
#define ALLOT_UNLIMITED UINT64_MAX

/// The bound, which no memory meets even as a size_t, if the heap would be over 1 GiB, if the
/// limits allow no block, or if `smallest` exceeds `largest`.
#define ALLOT_NO_BOUND UINT64_MAX

/// What to ask the heap for in place of `bytes`, so that the block is one of `steps`: powers of
/// two, or-ed together. A heap that is asked only so, and never to realloc or align, has a far
/// lower bound. `allot size --any-order` gives that and the steps. A request above them all fails.
ALLOT_HEADER_INLINE size_t allot_heap_step_up(uint32_t steps, size_t bytes)
{
    uint32_t too_small = (uint32_t)bytes + 3U;
    too_small |= too_small >> 1;
    too_small |= too_small >> 2;
    too_small |= too_small >> 4;
    too_small |= too_small >> 8;
    too_small |= too_small >> 16;
    const uint32_t enough = steps & ~too_small;
    return bytes < steps && enough != 0U ? (enough & (0U - enough)) - 4U : SIZE_MAX;
}

// The rest is the arithmetic, in the proof's terms, and not for use on its own.

#define ALLOT_BOUND_STEP ((ALLOT_ALIGNMENT + 7U) & ~7U)
#define ALLOT_BOUND_GIB (UINT64_C(1) << 30)

/// The heap's state, the worst that an odd address loses, and 8 for a hole too small to be listed.
#define ALLOT_BOUND_FIXED_BYTES (ALLOT_GUARD_STATE_BYTES + 352U + ALLOT_BOUND_STEP + 8U)

/// The most that a block has beyond its request: header, guards and padding.
#define ALLOT_BOUND_EXTRA (3U + ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARD_BACK_BYTES + ALLOT_BOUND_STEP)

#define ALLOT_BOUND_DOWN(bytes) ((bytes) / ALLOT_BOUND_STEP * ALLOT_BOUND_STEP)
#define ALLOT_BOUND_BLOCK(request) ALLOT_BOUND_DOWN((request) + ALLOT_BOUND_EXTRA)
#define ALLOT_BOUND_LESSER(a, b) ((a) < (b) ? (a) : (b))

#define ALLOT_BOUND_COUNT(peak, blocks, smallest)                                                  \
    ALLOT_BOUND_LESSER(blocks, (smallest) == 0U ? UINT64_MAX : (peak) / ((smallest) + !(smallest)))

/// What an aligned request needs of a hole, beyond its block.
#define ALLOT_BOUND_SLACK(alignment)                                                               \
    ((alignment) > ALLOT_BOUND_STEP ? ALLOT_BOUND_DOWN((alignment)-1U) : 0U)

/// How many of the five powers of two from 2 to the `bit` are below `bytes`.
#define ALLOT_BOUND_PASSED(bytes, bit)                                                             \
    (((bytes) > UINT64_C(1) << (bit)) + ((bytes) > UINT64_C(2) << (bit)) +                         \
     ((bytes) > UINT64_C(4) << (bit)) + ((bytes) > UINT64_C(8) << (bit)) +                         \
     ((bytes) > UINT64_C(16) << (bit)))

/// The least hole that the search for `need` is sure to find: the next start of a size class.
#define ALLOT_BOUND_SURE(need)                                                                     \
    ((need) <= 256U    ? ((need) < 16U ? 16U : (need))                                             \
     : (need) <= 512U  ? ((need) + 63U) / 64U * 64U                                                \
     : (need) <= 1024U ? ((need) + 127U) / 128U * 128U                                             \
     : (need) <= 2048U                                                                             \
         ? ((need) + 255U) / 256U * 256U                                                           \
         : UINT64_C(2048) << (ALLOT_BOUND_PASSED(need, 11) + ALLOT_BOUND_PASSED(need, 16) +        \
                              ALLOT_BOUND_PASSED(need, 21) + ALLOT_BOUND_PASSED(need, 26)))

/// The width of the class that ends there, if it has several sizes.
#define ALLOT_BOUND_WIDTH(need)                                                                    \
    ((need) <= 256U    ? 0U                                                                        \
     : (need) <= 512U  ? 64U                                                                       \
     : (need) <= 1024U ? 128U                                                                      \
     : (need) <= 2048U ? 256U                                                                      \
                       : ALLOT_BOUND_SURE(need) / 2U)

/// The largest hole that a request can pass over. Blocks of one size leave none, unless it is 8.
#define ALLOT_BOUND_HOLE(least_block, need)                                                        \
    ((least_block) == (need) && (need) > 8U ? 0U : ALLOT_BOUND_SURE(need) - ALLOT_BOUND_STEP)

/// The most that the live blocks and one hole take together.
#define ALLOT_BOUND_LIVE(peak, count, block, slack)                                                \
    ALLOT_BOUND_LESSER(((count)-1U) * (block) + ALLOT_BOUND_SURE((block) + (slack)),               \
                       ALLOT_BOUND_DOWN(((peak) >> 62 != 0U ? UINT64_C(1) << 62 : (peak)) +        \
                                        (count)*ALLOT_BOUND_EXTRA) +                               \
                           (slack) + ALLOT_BOUND_WIDTH((block) + (slack)))

#define ALLOT_BOUND_SUM(peak, count, least_block, block, slack)                                    \
    (ALLOT_BOUND_FIXED_BYTES + ALLOT_BOUND_LIVE(peak, count, block, slack) +                       \
     ((count)-1U) * ALLOT_BOUND_HOLE(least_block, (block) + (slack)))

#define ALLOT_BOUND_IF_IT_FITS(bytes) ((bytes) <= ALLOT_BOUND_GIB ? (bytes) : ALLOT_NO_BOUND)

// Within these limits no term reaches 2 to the 63.
#define ALLOT_BOUND_CHECKED(peak, count, smallest, largest, alignment)                             \
    ((count)-1U < UINT32_MAX && (smallest) <= (largest) && (largest) < ALLOT_BOUND_GIB &&          \
             (alignment) < ALLOT_BOUND_GIB                                                         \
         ? ALLOT_BOUND_IF_IT_FITS(ALLOT_BOUND_SUM(peak, count, ALLOT_BOUND_BLOCK(smallest),        \
                                                  ALLOT_BOUND_BLOCK(largest),                      \
                                                  ALLOT_BOUND_SLACK(alignment)))                   \
         : ALLOT_NO_BOUND)

#endif
