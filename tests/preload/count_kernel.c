// Counts the system calls and page faults of new threads from their first call to malloc on, while
// they trade blocks and run memory out. Prints both, and how often malloc gave NULL.
#include "preload/process.h"

#include "adapters/preload/allot_malloc.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    THREADS = 4,
    HOARD_BLOCKS = 400,
};

static atomic_uint system_calls;
static atomic_long page_faults;
static atomic_uint refusals;
static atomic_uint finished;
static void *_Atomic market[1000];

static void on_system_call(int signal_number)
{
    (void)signal_number;
    system_calls++;
    // The call was not made, so its caller cannot go on.
    finished++;
    syscall(SYS_exit, 0); // NOLINT(bugprone-signal-handler,cert-sig30-c): a bare system call
}

/// From now on, each system call of this thread but the three that the test needs is counted,
/// and ends it.
static void watch_system_calls(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getrusage, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {COUNT_OF(code), code};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

static long faults_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

static void *written(void *block, size_t bytes)
{
    refusals += block == NULL ? 1U : 0U;
    for (size_t at = 0; block != NULL && at < bytes; at += 4096) {
        ((volatile uint8_t *)block)[at] = 1;
    }
    return block;
}

static void *any_block(uint32_t *seed)
{
    const size_t bytes = random_below(seed, 16U << random_below(seed, 14)) + 1;
    switch (random_below(seed, 4)) {
    case 0:
        return written(calloc(1, bytes), bytes);
    case 1:
        return written(aligned_alloc((size_t)16 << random_below(seed, 10), bytes), bytes);
    default:
        return written(malloc(bytes), bytes);
    }
}

__attribute__((noinline)) static void touch_stack(void)
{
    volatile uint8_t stack[32 << 10];
    for (size_t at = 0; at < sizeof stack; at += 512) {
        stack[at] = 0;
    }
}

static void *run(void *argument)
{
    uint32_t seed = *(const uint32_t *)argument;
    void *hoard[HOARD_BLOCKS] = {0};
    touch_stack(); // That is the program's to do.
    watch_system_calls();
    const long before = faults_so_far();
    for (unsigned step = 0; step < 30000; step++) {
        void *const old =
            atomic_exchange(&market[random_below(&seed, COUNT_OF(market))], any_block(&seed));
        void *const resized = step % 4 == 0 && old != NULL ? realloc(old, step + 1) : NULL;
        free(resized != NULL ? resized : old);
    }
    for (size_t i = 0; i < HOARD_BLOCKS; i++) {
        hoard[i] = written(malloc(MIB), MIB);
    }
    for (size_t i = 0; i < HOARD_BLOCKS; i++) {
        free(hoard[i]);
    }
    malloc_trim(0);
    page_faults += faults_so_far() - before;
    finished++;
    syscall(SYS_exit, 0);
    return NULL;
}

int main(void)
{
    static uint32_t seeds[THREADS] = {1, 2, 3, 4};
    signal(SIGSYS, on_system_call);
    memset(market, 0, sizeof market);
    system_calls = refusals = 0;
    for (size_t i = 0; i < THREADS; i++) {
        start_thread(run, &seeds[i]);
    }
    while (finished != THREADS) {
        usleep(1000);
    }
    const allot_reserve reserve = allot_malloc_reserve();
    printf("reserve %zu calls %u faults %ld %s\n", reserve.bytes / MIB, system_calls, page_faults,
           refusals != 0 ? "ran out" : "never ran out");
    fflush(stdout);
    _exit(0);
}
