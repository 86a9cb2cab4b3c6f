#include "adapters/preload/system.h"

#include "base/bits.h"
#include "base/shared.h"

#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    SPINS_BEFORE_SLEEPING = 200,
    /// Of the kernel's clock. A fair scheduler lets any other thread run long before a waiter has
    /// spun through this many.
    STARVING_TICKS = 40,
};

bool system_is_real_time;

/// Whether a thread that spins may be what keeps the one that it waits for off its core.
static shared_word spinning_starves;

static void restore_errno(const int *saved)
{
    errno = *saved;
}

#define KEEP_ERRNO __attribute__((cleanup(restore_errno), unused)) const int saved_errno = errno

size_t system_page_bytes(void)
{
    return (size_t)getpagesize();
}

void *system_map(size_t bytes)
{
    KEEP_ERRNO;
    void *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED ? memory : NULL; // NOLINT(performance-no-int-to-ptr): libc's
}

void *system_map_aligned(size_t bytes)
{
    uint8_t *const padded = system_map(bytes + SYSTEM_HUGE_PAGE_BYTES);
    if (padded == NULL) {
        return system_map(bytes);
    }
    const size_t lead = padding_to((uintptr_t)padded, SYSTEM_HUGE_PAGE_BYTES);
    if (lead != 0) {
        system_unmap(padded, lead);
    }
    system_unmap(padded + lead + bytes, SYSTEM_HUGE_PAGE_BYTES - lead);
    return padded + lead;
}

void *system_remap(void *memory, size_t old_bytes, size_t bytes)
{
    KEEP_ERRNO;
    void *const moved = mremap(memory, old_bytes, bytes, MREMAP_MAYMOVE);
    return moved != MAP_FAILED ? moved : NULL; // NOLINT(performance-no-int-to-ptr): libc's
}

void system_unmap(void *memory, size_t bytes)
{
    KEEP_ERRNO;
    // Splitting a mapping fails at vm.max_map_count. The pages can go back all the same.
    if (munmap(memory, bytes) != 0) {
        (void)madvise(memory, bytes, MADV_DONTNEED);
    }
}

bool system_advise(uintptr_t address, size_t bytes, int advice)
{
    KEEP_ERRNO;
    return madvise(pointer_to(address), bytes, advice) == 0;
}

static struct timespec last_tick(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now;
}

int64_t system_seconds(void)
{
    return last_tick().tv_sec;
}

void system_become_real_time(void)
{
    const int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
    shared_poke(&spinning_starves, policy == SCHED_FIFO || policy == SCHED_RR);
    (void)last_tick(); // Brings in the clock's pages.
    system_is_real_time = true;
}

/// A thread's policy cannot be had without a system call, so this goes by its effect. Ticks are
/// counted, not timed, so that time off the core adds only one.
static bool has_starved_another(unsigned rounds)
{
    static _Thread_local struct {
        long nanoseconds;
        unsigned count;
    } ticks;
    if (shared_peek(&spinning_starves)) {
        return true;
    }
    const long nanoseconds = last_tick().tv_nsec;
    ticks.count = rounds == SPINS_BEFORE_SLEEPING ? 0U : ticks.count;
    ticks.count += nanoseconds != ticks.nanoseconds ? 1U : 0U;
    ticks.nanoseconds = nanoseconds;
    if (ticks.count > STARVING_TICKS) {
        shared_poke(&spinning_starves, true);
    }
    return false;
}

void system_wait(unsigned rounds)
{
    if (rounds < SPINS_BEFORE_SLEEPING || (system_is_real_time && !has_starved_another(rounds))) {
        system_relax();
        return;
    }
    // Yielding would not let a thread of lower priority run, and nanosleep acts on cancellation.
    KEEP_ERRNO;
    const struct timespec moment = {.tv_nsec = 20000};
    (void)syscall(SYS_nanosleep, &moment, NULL);
}

void system_say(const char *format, ...)
{
    KEEP_ERRNO;
    char line[300] = "allot: ";
    const size_t prefix = sizeof "allot: " - 1U;
    const size_t room = sizeof line - prefix - 1U;
    va_list arguments;
    va_start(arguments, format);
    const size_t wanted = (size_t)vsnprintf(line + prefix, room, format, arguments);
    va_end(arguments);
    const size_t length = prefix + (wanted < room ? wanted : room - 1U);
    line[length] = '\n';
    (void)!write(STDERR_FILENO, line, length + 1U);
}
