// Threads, their ends, and fork.
#include "preload/process.h"

#include <malloc.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static void *_Atomic market[512];
static atomic_bool is_over;
static atomic_uint next_seed;

/// Swaps new blocks for ones that any thread may have made.
static void trade(unsigned steps)
{
    uint32_t seed = ++next_seed;
    for (unsigned step = 0; step < steps; step++) {
        const size_t bytes = 8 + random_below(&seed, step % 16 == 0 ? 40000 : 300);
        free_sealed(
            atomic_exchange(&market[random_below(&seed, COUNT_OF(market))], make_sealed(bytes)));
    }
}

static void close_market(void)
{
    for (size_t i = 0; i < COUNT_OF(market); i++) {
        free_sealed(atomic_exchange(&market[i], NULL));
    }
    malloc_trim(0);
    malloc_trim(0);
}

static pthread_key_t late_key;

/// Runs in every round of destructors, so also after the library's own.
static void trade_late(void *value)
{
    trade(20);
    pthread_setspecific(late_key, value);
}

static void *trade_briefly(void *unused)
{
    pthread_setspecific(late_key, &late_key);
    trade(1000);
    return unused;
}

static void come_and_go(void)
{
    REQUIRE(pthread_key_create(&late_key, trade_late) == 0);
    close_market();
    const size_t used_before = mallinfo2().uordblks;
    const size_t resident_before = resident_bytes();
    pthread_t threads[64];
    for (size_t i = 0; i < 9 * COUNT_OF(threads); i++) {
        if (i >= COUNT_OF(threads)) {
            join_thread(threads[i % COUNT_OF(threads)]);
        }
        if (i < 8 * COUNT_OF(threads)) {
            threads[i % COUNT_OF(threads)] = start_thread(trade_briefly, NULL);
        }
    }
    close_market();
    REQUIRE(mallinfo2().uordblks <= used_before + 20000); // glibc keeps some for its stacks.
    REQUIRE(resident_bytes() <= resident_before + 16 * MIB);
}

static void sixty_four_threads_come_and_go_and_call_after_their_destructors(void **state)
{
    (void)state;
    assert_child_succeeds(come_and_go);
}

enum {
    BELT_BLOCKS = 8192,
    BELT_BLOCK_BYTES = 512,
    BELT_LAPS = 60,
};

static void *_Atomic belt[BELT_BLOCKS];

static void *consume(void *unused)
{
    for (size_t i = 0; i < (size_t)BELT_LAPS * BELT_BLOCKS; i++) {
        while (belt[i % BELT_BLOCKS] == NULL) {
            usleep(100);
        }
        free_sealed(atomic_exchange(&belt[i % BELT_BLOCKS], NULL));
    }
    return unused;
}

static void produce(void)
{
    malloc_trim(0);
    const size_t before = resident_bytes();
    const pthread_t consumer = start_thread(consume, NULL);
    for (size_t i = 0; i < (size_t)BELT_LAPS * BELT_BLOCKS; i++) {
        while (belt[i % BELT_BLOCKS] != NULL) {
            usleep(100);
        }
        belt[i % BELT_BLOCKS] = make_sealed(BELT_BLOCK_BYTES);
        // Each of the two may have left an arena with its idle pages.
        REQUIRE(i % 4096 != 0 ||
                resident_bytes() <= before + BELT_BLOCKS * BELT_BLOCK_BYTES * 3 / 2 + 4 * MIB);
    }
    join_thread(consumer);
}

static void a_producer_and_a_consumer_stay_within_the_bound(void **state)
{
    (void)state;
    assert_child_succeeds(produce);
}

static void *trade_until_over(void *unused)
{
    while (!is_over) {
        trade(200);
        free(malloc(MIB));
        sched_yield();
    }
    return unused;
}

static void trade_in_child(void)
{
    trade(500);
    join_thread(start_thread(trade_briefly, NULL));
    close_market();
}

static void allocate_in_handler(void)
{
    trade(20);
    free(malloc(50000));
}

/// Before any constructor, and so before the library's own handlers, which these then run within.
static void start_early(void)
{
    REQUIRE(pthread_atfork(allocate_in_handler, allocate_in_handler, allocate_in_handler) == 0);
    trade(100);
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = start_early;

static void fork_among_threads(void)
{
    REQUIRE(pthread_key_create(&late_key, NULL) == 0);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        threads[i] = start_thread(trade_until_over, NULL);
    }
    for (unsigned i = 0; i < 40; i++) {
        trade(200);
        REQUIRE(run_in_child(trade_in_child).status == 0);
    }
    is_over = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        join_thread(threads[i]);
    }
    close_market();
}

static void a_child_forked_among_busy_threads_can_use_all_their_blocks(void **state)
{
    (void)state;
    assert_child_succeeds(fork_among_threads);
}

int run_thread_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixty_four_threads_come_and_go_and_call_after_their_destructors),
        cmocka_unit_test(a_producer_and_a_consumer_stay_within_the_bound),
        cmocka_unit_test(a_child_forked_among_busy_threads_can_use_all_their_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
