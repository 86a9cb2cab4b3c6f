// Built under ThreadSanitizer, and at -O3 with link-time optimisation.
#include "base/lock.h"
#include "ports/worker.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 3,
    HEAP_BYTES = THREADS * WORKER_HEAP_BYTES,
};

static atomic_bool told_to_stop;

static void *work(void *argument)
{
    worker *const self = argument;
    while (self->steps < 5000 || !atomic_load_explicit(&told_to_stop, memory_order_relaxed)) {
        worker_step(self);
    }
    assert_int_equal(take_reports().faults, 0);
    return NULL;
}

static void while_threads_share_a_heap(void (*repeat)(allot_heap *heap), int times)
{
    allot_heap *const heap = fenced_heap(HEAP_BYTES);
    worker workers[THREADS];
    pthread_t threads[THREADS];
    told_to_stop = false;
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.heap = heap, .seed = i + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < times; i++) {
        repeat(heap);
    }
    told_to_stop = true;
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_workers_left_no_trace(workers, THREADS);
}

static void check(allot_heap *heap)
{
    assert_true(allot_heap_check(heap));
}

static void threads_share_a_heap(void **state)
{
    (void)state;
    while_threads_share_a_heap(check, 100);
}

static void check_in_a_child(allot_heap *heap)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(allot_heap_alloc(heap, 8) != NULL && allot_heap_check(heap) ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void a_child_can_use_a_heap_that_threads_were_using_at_the_fork(void **state)
{
    (void)state;
    while_threads_share_a_heap(check_in_a_child, 30);
}

typedef struct waiter {
    allot_lock lock;
    bool has_entered;
    atomic_long thread_id; ///< 0 until it is about to ask for the lock.
} waiter;

static void *wait_for_lock(void *argument)
{
    waiter *const self = argument;
    self->thread_id = syscall(SYS_gettid);
    const allot_lock_key key = allot_lock_enter(&self->lock);
    self->has_entered = true;
    allot_lock_leave(&self->lock, key);
    return NULL;
}

/// Fails the test if the thread has ended.
static bool is_asleep(long thread_id)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/stat", thread_id);
    FILE *const file = fopen(path, "r");
    assert_non_null(file);
    char thread_state = 0;
    assert_int_equal(fscanf(file, "%*d (%*[^)]) %c", &thread_state), 1);
    fclose(file);
    return thread_state == 'S';
}

/// With a lock that spins, it never ends.
static void a_waiter_sleeps(void **state)
{
    (void)state;
    waiter other = {0};
    const allot_lock_key key = allot_lock_enter(&other.lock);
    pthread_t thread = 0;
    assert_int_equal(pthread_create(&thread, NULL, wait_for_lock, &other), 0);
    while (other.thread_id == 0 || !is_asleep(other.thread_id)) {
        sched_yield();
    }
    assert_false(other.has_entered);
    allot_lock_leave(&other.lock, key);
    pthread_join(thread, NULL);
    assert_true(other.has_entered);
}

static void the_mutexes_inherit_priority(void **state)
{
    (void)state;
#ifdef __GLIBC__
    // To watch a priority rise takes real-time privileges, so compare with a mutex that does it.
    pthread_mutexattr_t attributes;
    pthread_mutex_t inheriting;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    assert_int_equal(pthread_mutex_init(&inheriting, &attributes), 0);
    const allot_lock lock = {0};
    const allot_lock_key key = allot_lock_enter(&lock);
    allot_lock_leave(&lock, key);

    assert_int_equal(key.mutex->__data.__kind, inheriting.__data.__kind);
#else
    skip();
#endif
}

static void allocators_at_regular_strides_seldom_share_a_mutex(void **state)
{
    (void)state;
    enum {
        LOCKS = 8
    };
    const uint8_t *const memory = fenced_memory((size_t)LOCKS << 20);
    for (size_t stride = 64; stride <= (size_t)1 << 20; stride *= 2) {
        uint32_t mutexes = 0;
        for (size_t i = 0; i < LOCKS; i++) {
            const allot_lock *const lock = (const void *)(memory + i * stride);
            const allot_lock_key key = allot_lock_enter(lock);
            allot_lock_leave(lock, key);
            mutexes |= 1U << ((posix_mutex_line *)key.mutex - allot_posix_mutexes);
        }
        assert_in_range(__builtin_popcount(mutexes), LOCKS / 2, LOCKS);
    }
}

int main(void)
{
    const struct CMUnitTest posix[] = {
        PROMISE(threads_share_a_heap),
        PROMISE(a_child_can_use_a_heap_that_threads_were_using_at_the_fork),
        PROMISE(a_waiter_sleeps),
        PROMISE(the_mutexes_inherit_priority),
        PROMISE(allocators_at_regular_strides_seldom_share_a_mutex),
    };
    return cmocka_run_group_tests(posix, NULL, NULL);
}
