// Each step frees a random block, allocates another and writes its first byte. The live set swells
// while sizes go up to 128 KiB, and drains while they go up to 256 bytes. A step's time includes
// one reading of the clock.
#include "report/timing.h"
#include "threads/workloads/workloads.h"

#include <string.h>

enum {
    BLOCKS = 4096,
    PHASE_STEPS = 4 * BLOCKS,
    WARM_STEPS = 2 * PHASE_STEPS,
    STEPS = 16 * PHASE_STEPS,
    WARMING_BYTES = 64 << 10,
};

/// What a real-time program does for a malloc that has been told to keep its memory.
static void touch_and_free(size_t mib)
{
    const size_t count = (mib << 20) / WARMING_BYTES;
    void **const blocks = must_calloc(count + 1U, sizeof *blocks);
    for (size_t i = 0; i < count; i++) {
        blocks[i] = memset(touched(malloc(WARMING_BYTES)), 1, WARMING_BYTES);
    }
    for (size_t i = 0; i < count; i++) {
        free(blocks[i]);
    }
    free(blocks);
}

static double swell_and_drain(bool by_magnitude, size_t touched_mib)
{
    static void *blocks[BLOCKS];
    static double times[WARM_STEPS + STEPS];
    memset(times, 0, sizeof times);
    touch_and_free(touched_mib);
    seeded_random seed = {1};
    for (size_t step = 0; step < COUNT_OF(times); step++) {
        const uint32_t most_bits = step / PHASE_STEPS % 2U == 0 ? 17U : 8U;
        const uint32_t bits = by_magnitude ? 4U + random_below(&seed, most_bits - 3U) : most_bits;
        const size_t bytes = random_below(&seed, (size_t)1 << bits) + 1U;
        void **const block = &blocks[random_below(&seed, BLOCKS)];
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        free(*block);
        *block = touched(malloc(bytes));
        clock_gettime(CLOCK_MONOTONIC, &end);
        times[step] =
            (double)((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
    }
    return timing_quantile(times + WARM_STEPS, STEPS, 0.999);
}

double latency_of_any_magnitude(size_t parameter)
{
    return swell_and_drain(true, parameter);
}

double latency_of_any_size(size_t parameter)
{
    return swell_and_drain(false, parameter);
}
