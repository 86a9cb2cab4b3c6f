// The thread's processor time takes a system call to read. So each pause is timed by the wall
// clock, and a long one is cut down to the processor time since that was last read.
#include "managed/managed_bench.h"

#include "support/support.h"

#include <math.h>
#include <string.h>

#define NS_BETWEEN_READINGS 10000.0

void start_pause_log(pause_log *log, uint64_t allocations)
{
    memset(log, 0, sizeof *log);
    log->allocations_a_window = allocations / PAUSE_WINDOWS + 1;
    log->read_cpu_ns = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    log->wall_ns = log->read_wall_ns = nanoseconds(CLOCK_MONOTONIC);
}

void note_allocation(pause_log *log)
{
    double now = nanoseconds(CLOCK_MONOTONIC);
    double pause = now - log->wall_ns;
    if (now - log->read_wall_ns > NS_BETWEEN_READINGS) {
        const double cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        pause = fmin(pause, cpu - log->read_cpu_ns);
        log->read_cpu_ns = cpu;
        now = log->read_wall_ns = nanoseconds(CLOCK_MONOTONIC);
    }
    log->wall_ns = now;
    float *const longest =
        &log->longest_ns[log->allocations++ / log->allocations_a_window % PAUSE_WINDOWS];
    *longest = (float)pause > *longest ? (float)pause : *longest;
}
