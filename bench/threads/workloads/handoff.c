// One thread allocates and writes; another reads and frees. They meet in a ring.
//
// The figure is the median over windows of many laps, so that the moments in which the machine runs
// only one of the two do not count.
#include "report/timing.h"
#include "threads/workloads/workloads.h"

#include <sched.h>
#include <stdatomic.h>

enum {
    RING_BLOCKS = 1024,
    WINDOW_BLOCKS = 8 * RING_BLOCKS,
    WINDOWS = 301,
    MOST_NANOSECONDS = 700000000,
};

typedef struct handoff {
    size_t least_bytes;
    size_t most_bytes;
    size_t batch; ///< Blocks between a thread's reports of how far it has come; a power of two.
} handoff;

static struct {
    _Alignas(128) atomic_size_t made;
    _Alignas(128) atomic_size_t freed;
    _Alignas(128) atomic_bool is_over;
    _Alignas(128) void *blocks[RING_BLOCKS];
} ring;

/// Keeps the calling thread on the processor with this number among those that it may use.
static void stay_on(unsigned number)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    (void)sched_getaffinity(0, sizeof allowed, &allowed);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed) && number-- == 0) {
            CPU_ZERO(&allowed);
            CPU_SET(cpu, &allowed);
            (void)sched_setaffinity(0, sizeof allowed, &allowed);
            return;
        }
    }
}

static void *produce(void *argument)
{
    const handoff work = *(const handoff *)argument;
    stay_on(1);
    seeded_random seed = {1};
    size_t freed = 0;
    for (size_t i = 0;; i++) {
        while (i - freed == RING_BLOCKS) {
            if (atomic_load_explicit(&ring.is_over, memory_order_relaxed)) {
                return NULL;
            }
            freed = atomic_load_explicit(&ring.freed, memory_order_acquire);
        }
        const size_t bytes =
            work.least_bytes + random_below(&seed, work.most_bytes - work.least_bytes + 1U);
        ring.blocks[i % RING_BLOCKS] = touched(malloc(bytes));
        if (((i + 1U) & (work.batch - 1U)) == 0) {
            atomic_store_explicit(&ring.made, i + 1U, memory_order_release);
        }
    }
}

static double consume(handoff work)
{
    const pthread_t producer = start_thread(produce, &work);
    while (atomic_load(&ring.made) == 0) { // It has chosen its processor, from all of them.
    }
    stay_on(0);
    const double deadline = nanoseconds(CLOCK_MONOTONIC) + MOST_NANOSECONDS;
    const size_t batch = work.batch;
    double windows[WINDOWS];
    size_t made = 0;
    size_t window = 0;
    for (size_t i = 0; window == 0 || (window < WINDOWS && nanoseconds(CLOCK_MONOTONIC) < deadline);
         window++) {
        const double start = nanoseconds(CLOCK_MONOTONIC);
        for (const size_t end = i + WINDOW_BLOCKS; i < end; i++) {
            while (i == made) {
                made = atomic_load_explicit(&ring.made, memory_order_acquire);
            }
            volatile uint8_t *const block = ring.blocks[i % RING_BLOCKS];
            if (*block != 1) {
                errx(EXIT_BROKEN, "a block lost its contents");
            }
            free(ring.blocks[i % RING_BLOCKS]);
            if (((i + 1U) & (batch - 1U)) == 0) {
                atomic_store_explicit(&ring.freed, i + 1U, memory_order_release);
            }
        }
        windows[window] = (nanoseconds(CLOCK_MONOTONIC) - start) / WINDOW_BLOCKS;
    }
    atomic_store(&ring.is_over, true);
    pthread_join(producer, NULL);
    return timing_quantile(windows, window, 0.5);
}

double handoff_of_sizes_up_to(size_t parameter)
{
    return consume((handoff){.least_bytes = 1, .most_bytes = parameter, .batch = 1});
}

double handoff_of_size(size_t parameter)
{
    return consume((handoff){.least_bytes = parameter, .most_bytes = parameter, .batch = 1});
}

double handoff_in_batches_of(size_t parameter)
{
    return consume((handoff){.least_bytes = 1, .most_bytes = 1024, .batch = parameter});
}
