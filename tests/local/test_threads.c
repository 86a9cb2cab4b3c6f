// Real threads, under ThreadSanitizer: as pthreads, and as the tasks of the FreeRTOS stand-in.
#include "local/trader.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#if ALLOT_PORT == ALLOT_PORT_FREERTOS
#include "host.h"
#define BECOME_AN_INTERRUPT() (stand_in.is_interrupt = true)
#else
#define BECOME_AN_INTERRUPT() (void)0
#endif

enum {
    HEAP_BYTES = 1 << 21,
    THREADS = 64,
    GENERATIONS = 4,
};

static atomic_bool is_over;

static pthread_t start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, argument), 0);
    return thread;
}

static void *trade(void *self)
{
    for (unsigned step = 0; step < 600; step++) {
        trader_step(self);
        if (step % 32 == 0) {
            sched_yield();
        }
    }
    trader_leave(self);
    assert_int_equal(take_reports().faults, 0);
    return NULL;
}

/// Goes on until it has had some mail, however late it is first run.
static void *interrupt(void *context)
{
    trader *const self = context;
    BECOME_AN_INTERRUPT();
    while (!is_over || self->received == 0) {
        trader_post_mail(self);
        sched_yield();
    }
    assert_int_equal(take_reports().faults, 0);
    return NULL;
}

static void sixty_four_threads_that_come_and_go_lose_nothing(void **state)
{
    (void)state;
    allot_heap *const heap = fenced_heap(HEAP_BYTES);
    static trader traders[THREADS + 1];
    traders_gather(traders, COUNT_OF(traders), heap);
    allot_local *const onlooker = allot_local_join(traders->group, ALLOT_NO_QUOTA);
    is_over = false;
    const pthread_t handler = start(interrupt, &traders[THREADS]);
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < (GENERATIONS + 1) * THREADS; i++) {
        if (i >= THREADS) {
            assert_int_equal(pthread_join(threads[i % THREADS], NULL), 0);
        }
        if (i < GENERATIONS * THREADS) {
            threads[i % THREADS] = start(trade, &traders[i % THREADS]);
        }
        if (i % THREADS == THREADS / 2) {
            assert_true(allot_local_check(onlooker));
            assert_true(allot_local_stats(onlooker).used_bytes < HEAP_BYTES / 8);
        }
    }
    is_over = true;
    assert_int_equal(pthread_join(handler, NULL), 0);
    allot_local_leave(onlooker);
    assert_traders_left_no_trace(traders, COUNT_OF(traders), heap);
}

enum {
    BELT_BLOCKS = 2000,
    BELT_BLOCK_BYTES = 100,
    BELT_LAPS = 25,
};

static void *_Atomic belt[BELT_BLOCKS];

static void *consume(void *group)
{
    allot_local *const local = allot_local_join(group, ALLOT_NO_QUOTA);
    for (uint32_t i = 0; i < BELT_LAPS * BELT_BLOCKS; i++) {
        while (belt[i % BELT_BLOCKS] == NULL) {
            sched_yield();
        }
        assert_true(has_pattern(belt[i % BELT_BLOCKS], 8, i));
        allot_local_free(local, belt[i % BELT_BLOCKS]);
        belt[i % BELT_BLOCKS] = NULL;
    }
    assert_int_equal(allot_local_usage_of(local).peak_held_bytes, 0);
    allot_local_leave(local);
    return NULL;
}

static void a_producer_and_a_consumer_stay_within_the_bound(void **state)
{
    (void)state;
    allot_heap *const heap = fenced_heap(HEAP_BYTES);
    allot_local_group *const group = allot_local_group_init(heap);
    allot_local *const local = allot_local_join(group, ALLOT_NO_QUOTA);
    const pthread_t consumer = start(consume, group);
    for (uint32_t i = 0; i < BELT_LAPS * BELT_BLOCKS; i++) {
        while (belt[i % BELT_BLOCKS] != NULL) {
            sched_yield();
        }
        void *const block = allot_local_alloc(local, BELT_BLOCK_BYTES);
        fill_pattern(block, 8, i);
        belt[i % BELT_BLOCKS] = block;
    }
    assert_int_equal(pthread_join(consumer, NULL), 0);
    assert_true(allot_local_usage_of(local).peak_held_bytes <=
                BELT_BLOCKS * BELT_BLOCK_BYTES * 3 / 2);
    allot_local_leave(local);
    assert_true(allot_local_group_destroy(group));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(sixty_four_threads_that_come_and_go_lose_nothing),
        PROMISE(a_producer_and_a_consumer_stay_within_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
