// The malloc's own parts under ThreadSanitizer, which keeps the names malloc and free for itself.
#include "adapters/preload/arenas.h"
#include "adapters/preload/quick.h"
#include "preload/process.h"

#include <sched.h>
#include <stdatomic.h>

static uint32_t *_Atomic market[256];

static void *trade(void *argument)
{
    uint32_t seed = *(const uint32_t *)argument;
    for (unsigned step = 0; step < 1500; step++) {
        const size_t bytes = 4 + random_below(&seed, step % 8 == 0 ? 100000 : 100);
        uint32_t *block = preload_alloc(bytes);
        *block = 7;
        block = atomic_exchange(&market[random_below(&seed, COUNT_OF(market))], block);
        if (block != NULL && step % 5 == 0) {
            block = preload_realloc(block, 2 * bytes);
        }
        REQUIRE(block == NULL || (*block)++ == 7);
        preload_free(block);
        if (step % 500 == 499) {
            threads_collect();
            (void)arenas_purge(0);
        } else if (step % 100 == 0) {
            sched_yield();
        }
    }
    return NULL;
}

int main(void)
{
    static uint32_t seeds[48];
    pthread_t threads[16];
    for (size_t i = 0; i < COUNT_OF(seeds) + COUNT_OF(threads); i++) {
        if (i >= COUNT_OF(threads)) {
            join_thread(threads[i % COUNT_OF(threads)]);
        }
        if (i < COUNT_OF(seeds)) {
            seeds[i] = (uint32_t)i + 1;
            threads[i % COUNT_OF(threads)] = start_thread(trade, &seeds[i]);
        }
    }
    return 0;
}
