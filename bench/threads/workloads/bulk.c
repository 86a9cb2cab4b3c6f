// Work in which the system's share counts.
#include "threads/workloads/workloads.h"

#include <string.h>

static double milliseconds_used(void)
{
    return nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / 1e6;
}

/// Four buffers grow in turns to 8 MiB each, three times over.
double growth_by_steps_of(size_t parameter)
{
    for (unsigned round = 0; round < 3; round++) {
        uint8_t *buffers[4] = {0};
        for (size_t bytes = 0; bytes < 8U << 20; bytes += parameter) {
            for (size_t i = 0; i < COUNT_OF(buffers); i++) {
                buffers[i] = touched(realloc(buffers[i], bytes + parameter));
                memset(buffers[i] + bytes, 1, parameter);
            }
        }
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            free(buffers[i]);
        }
    }
    return milliseconds_used();
}

/// One byte in each MiB is written.
double huge_callocs_of_mib(size_t parameter)
{
    for (unsigned round = 0; round < 10; round++) {
        uint8_t *const block = touched(calloc(parameter, 1U << 20));
        for (size_t mib = 0; mib < parameter; mib++) {
            touched(block + (mib << 20));
        }
        free(block);
    }
    return milliseconds_used();
}

/// Fills it with blocks of up to 256 KiB, replaces as many at random, and frees all.
double heap_of_gib(size_t parameter)
{
    const size_t count = parameter << 13;
    void **const blocks = must_calloc(count, sizeof *blocks);
    seeded_random seed = {1};
    for (size_t i = 0; i < 2U * count; i++) {
        void **const block = &blocks[i < count ? i : random_below(&seed, count)];
        free(*block);
        *block = touched(malloc(random_below(&seed, 256U << 10) + 1U));
    }
    for (size_t i = 0; i < count; i++) {
        free(blocks[i]);
    }
    free(blocks);
    return milliseconds_used();
}

typedef struct estate {
    void *blocks[1000];
    seeded_random seed;
    pthread_t heir;
} estate;

static void *replace_some(void *argument)
{
    estate *const own = argument;
    for (unsigned i = 0; i < 5000; i++) {
        void **const block = &own->blocks[random_below(&own->seed, COUNT_OF(own->blocks))];
        free(*block);
        *block = touched(malloc(random_below(&own->seed, 1024) + 1U));
    }
    return NULL;
}

/// This many threads at a time each take over the blocks of one that has ended.
double threads_that_inherit(size_t parameter)
{
    estate *const estates = must_calloc(parameter, sizeof *estates);
    const size_t threads = 640;
    for (size_t i = 0; i < threads + parameter; i++) {
        estate *const next = &estates[i % parameter];
        if (i >= parameter) {
            pthread_join(next->heir, NULL);
        }
        if (i < threads) {
            next->seed.state = i;
            next->heir = start_thread(replace_some, next);
        }
    }
    const double used = milliseconds_used();
    free(estates);
    return used;
}

static void *run_errand(void *seed)
{
    void *blocks[20];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = touched(malloc(random_below(seed, 1024) + 1U));
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
    return NULL;
}

/// One after another, each of which needs a few blocks.
double brief_threads(size_t parameter)
{
    seeded_random seed = {1};
    for (size_t i = 0; i < parameter; i++) {
        pthread_join(start_thread(run_errand, &seed), NULL);
    }
    return milliseconds_used();
}
