// The thread's processor time takes a system call to read. So each pause is timed by the wall
// clock, and a long one is cut down to the processor time since that was last read.
#include "managed/managed_bench.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define NS_BETWEEN_READINGS 10000.0

static double read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double thread_cpu_ns(void)
{
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

void start_pause_log(pause_log *log, uint64_t allocations)
{
    memset(log, 0, sizeof *log);
    log->allocations_a_window = allocations / PAUSE_WINDOWS + 1;
    log->read_cpu_ns = thread_cpu_ns();
    log->wall_ns = log->read_wall_ns = read_ns(CLOCK_MONOTONIC);
}

void note_allocation(pause_log *log)
{
    double now = read_ns(CLOCK_MONOTONIC);
    double pause = now - log->wall_ns;
    if (now - log->read_wall_ns > NS_BETWEEN_READINGS) {
        const double cpu = thread_cpu_ns();
        pause = fmin(pause, cpu - log->read_cpu_ns);
        log->read_cpu_ns = cpu;
        now = log->read_wall_ns = read_ns(CLOCK_MONOTONIC);
    }
    log->wall_ns = now;
    float *const longest =
        &log->longest_ns[log->allocations++ / log->allocations_a_window % PAUSE_WINDOWS];
    *longest = (float)pause > *longest ? (float)pause : *longest;
}
