// Two threads, each of which frees only its own blocks.
#include "threads/workloads/workloads.h"

typedef struct churn churn;
typedef void replacer(const churn *work, void **blocks, seeded_random *seed, size_t pairs);

struct churn {
    replacer *replace; ///< NULL for replace_at_random.
    size_t most_bytes;
    size_t blocks;
    size_t alignment; ///< 0 for malloc.
    size_t pairs;
    seeded_random seed;
    double nanoseconds;
};

static void replace_at_random(const churn *work, void **blocks, seeded_random *seed, size_t pairs)
{
    const size_t count = work->blocks;
    const size_t most_bytes = work->most_bytes;
    const size_t alignment = work->alignment;
    seeded_random state = *seed;
    for (size_t i = 0; i < pairs; i++) {
        void **const block = &blocks[random_below(&state, count)];
        const size_t bytes = random_below(&state, most_bytes) + 1U;
        free(*block);
        *block = touched(alignment == 0 ? malloc(bytes) : aligned_alloc(alignment, bytes));
    }
    *seed = state;
}

static void replace_zeroed(const churn *work, void **blocks, seeded_random *seed, size_t pairs)
{
    for (size_t i = 0; i < pairs; i++) {
        void **const block = &blocks[random_below(seed, work->blocks)];
        free(*block);
        *block = touched(calloc(1, random_below(seed, work->most_bytes) + 1U));
    }
}

/// A block starts small and grows by half at a time, as a string or a vector does.
static void grow_by_halves(const churn *work, void **blocks, seeded_random *seed, size_t pairs)
{
    for (size_t done = 0; done < pairs;) {
        void **const block = &blocks[random_below(seed, work->blocks)];
        const size_t most_bytes = random_below(seed, work->most_bytes);
        free(*block);
        *block = NULL;
        for (size_t bytes = 16; bytes <= most_bytes; bytes += bytes / 2U, done++) {
            *block = touched(realloc(*block, bytes));
        }
    }
}

/// All are freed, and then all allocated.
static void replace_in_bursts(const churn *work, void **blocks, seeded_random *seed, size_t pairs)
{
    for (size_t done = 0; done < pairs; done += work->blocks) {
        for (size_t i = 0; i < work->blocks; i++) {
            free(blocks[i]);
        }
        for (size_t i = 0; i < work->blocks; i++) {
            blocks[i] = touched(malloc(random_below(seed, work->most_bytes) + 1U));
        }
    }
}

static void *run_churn(void *argument)
{
    churn *const work = argument;
    void **const blocks = must_calloc(work->blocks, sizeof *blocks);
    seeded_random seed = work->seed;
    replacer *const replace = work->replace != NULL ? work->replace : replace_at_random;
    replace(work, blocks, &seed, work->pairs / 4U);
    const double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    replace(work, blocks, &seed, work->pairs);
    work->nanoseconds = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    for (size_t i = 0; i < work->blocks; i++) {
        free(blocks[i]);
    }
    free(blocks);
    return NULL;
}

static double in_two_threads(churn work)
{
    churn other = work;
    other.seed.state = 1;
    const pthread_t first = start_thread(run_churn, &work);
    pthread_join(start_thread(run_churn, &other), NULL);
    pthread_join(first, NULL);
    return (work.nanoseconds + other.nanoseconds) / 2.0 / (double)work.pairs;
}

double pairs_of_sizes_up_to(size_t parameter)
{
    const size_t pairs = parameter <= 1024 ? 5000000 : 500000;
    return in_two_threads((churn){.most_bytes = parameter, .blocks = 1000, .pairs = pairs});
}

double pairs_among_blocks(size_t parameter)
{
    return in_two_threads((churn){.most_bytes = 1024, .blocks = parameter, .pairs = 2000000});
}

double pairs_aligned_to(size_t parameter)
{
    return in_two_threads(
        (churn){.most_bytes = 1024, .blocks = 1000, .alignment = parameter, .pairs = 1000000});
}

double zeroed_pairs_up_to(size_t parameter)
{
    return in_two_threads((churn){
        .replace = replace_zeroed, .most_bytes = parameter, .blocks = 1000, .pairs = 1000000});
}

double resizes_up_to(size_t parameter)
{
    return in_two_threads((churn){
        .replace = grow_by_halves, .most_bytes = parameter, .blocks = 1000, .pairs = 1000000});
}

double pairs_in_bursts_of(size_t parameter)
{
    return in_two_threads((churn){
        .most_bytes = 256, .blocks = parameter, .replace = replace_in_bursts, .pairs = 2000000});
}
