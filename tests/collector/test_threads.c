// Under ThreadSanitizer.
#include "collector/model.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_bool is_over;
static atomic_ulong useful_steps;

static void *step_until_over(void *unused)
{
    while (!atomic_load_explicit(&is_over, memory_order_relaxed)) {
        if (allot_collector_background_step(gc, 10)) {
            atomic_fetch_add_explicit(&useful_steps, 1, memory_order_relaxed);
        } else {
            sched_yield();
        }
    }
    return unused;
}

static void leave_it_to_the_thread(uint32_t *seed)
{
    (void)random_below(seed, 2);
}

static void another_thread_may_step_at_any_moment(void **state)
{
    (void)state;
    open_collector(1 << 20, .step_units = 32);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, step_until_over, NULL), 0);
    for (uint32_t seed = 1; seed < 3 || atomic_load(&useful_steps) < 2000; seed++) {
        run_model(seed, 4096, leave_it_to_the_thread);
    }
    atomic_store(&is_over, true);
    pthread_join(thread, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {PROMISE(another_thread_may_step_at_any_moment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
