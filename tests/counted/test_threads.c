// Under ThreadSanitizer.
#include "counted/swapper.h"
#include "support/testing.h"

#include <pthread.h>

static swapper swappers[SWAPPERS];
static pthread_barrier_t barrier;

static void *swap_in_rounds(void *context)
{
    swapper *const self = context;
    self->seed = (uint32_t)(self - swappers) + 1;
    for (int round = 0; round < 300; round++) {
        pthread_barrier_wait(&barrier);
        if (self == swappers) {
            deal(swappers, SWAPPERS);
        }
        pthread_barrier_wait(&barrier);
        for (int i = 0; i < 40; i++) {
            swap_once(self);
        }
        give_up_all(self);
    }
    assert_int_equal(take_reports().faults, 0);
    return NULL;
}

static void threads_share_objects_without_a_port(void **state)
{
    (void)state;
    start_swapping();
    pthread_barrier_init(&barrier, NULL, SWAPPERS);
    pthread_t threads[SWAPPERS];
    for (size_t i = 0; i < SWAPPERS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, swap_in_rounds, &swappers[i]), 0);
    }
    for (size_t i = 0; i < SWAPPERS; i++) {
        pthread_join(threads[i], NULL);
    }
    finish_swapping();
}

int main(void)
{
    const struct CMUnitTest tests[] = {PROMISE(threads_share_objects_without_a_port)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
