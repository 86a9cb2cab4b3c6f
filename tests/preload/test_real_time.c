// Apart from test_malloc, whose calls before libc has the environment fix the other mode's classes.
#include "preload/process.h"

#include "adapters/preload/allot_malloc.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/// Too large for a side arena.
#define WIDE_BYTES (4 * MIB)

enum {
    EXIT_NOT_ALLOWED = 77
};

static void *keep_the_arena_busy(void *unused)
{
    for (;;) {
        free(malloc(WIDE_BYTES));
    }
    return unused;
}

static void preempt_a_thread_on_the_same_core(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    REQUIRE(sched_setaffinity(0, sizeof core, &core) == 0);
    start_thread(keep_the_arena_busy, NULL);
    if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 1}) != 0) {
        _exit(EXIT_NOT_ALLOWED);
    }
    // The kernel may throttle this thread once a second, which would end one endless wait.
    alarm(10);
    for (unsigned i = 0; i < 100; i++) {
        usleep(200);
        void *const block = malloc(WIDE_BYTES);
        REQUIRE(block != NULL);
        free(block);
    }
}

static void a_thread_of_fixed_priority_does_not_starve_the_one_it_waits_for(void **state)
{
    (void)state;
    const ending result = run_in_child(preempt_a_thread_on_the_same_core);
    if (WIFEXITED(result.status) && WEXITSTATUS(result.status) == EXIT_NOT_ALLOWED) {
        skip();
    }
    assert_string_equal(result.errors, "");
    assert_int_equal(result.status, 0);
}

int main(void)
{
    REQUIRE(allot_malloc_reserve != NULL && allot_malloc_reserve().bytes != 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_of_fixed_priority_does_not_starve_the_one_it_waits_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + run_tests_for_either_mode() != 0;
}
