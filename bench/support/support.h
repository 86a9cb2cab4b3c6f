/// What all benchmarks need. One that cannot measure says why through err or errx, and exits.
#ifndef BENCH_SUPPORT_SUPPORT_H
#define BENCH_SUPPORT_SUPPORT_H

#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

enum {
    EXIT_BAR_MISSED = 1,
    EXIT_BROKEN = 2
};

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// calloc that exits on failure.
void *must_calloc(size_t count, size_t bytes);

typedef struct file_stem {
    char text[64];
} file_stem;

/// The file's name, without directory or extension.
file_stem stem_of(const char *path);

/// A sequence that depends on its seed alone.
typedef struct seeded_random {
    uint64_t state;
} seeded_random;

/// The next number of the sequence, from 0 to `limit` - 1, which fits in 32 bits. Inline, as is the
/// clock, so that it costs little beside what is measured.
static inline uint32_t random_below(seeded_random *random, size_t limit)
{
    // Knuth's linear congruential generator for MMIX. Only its high bits are good.
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state >> 32) * limit >> 32);
}

static inline double nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#endif
