// The POSIX port's lock on the host, beside a mutex without priority inheritance.
#define ALLOT_PORT ALLOT_PORT_POSIX

#include "firmware/firmware_bench.h"

#include "base/lock.h"
#include "report/timing.h"
#include "support/support.h"

enum {
    PAIRS = 100000
};

static void use_port(void *lock)
{
    for (size_t i = 0; i < PAIRS; i++) {
        allot_lock_leave(lock, allot_lock_enter(lock));
    }
}

static void use_plain_mutex(void *mutex)
{
    for (size_t i = 0; i < PAIRS; i++) {
        pthread_mutex_lock(mutex);
        pthread_mutex_unlock(mutex);
    }
}

void report_posix_lock(report *out, const trace_list *traces)
{
    (void)traces;
    static allot_lock lock;
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    timing_contender contenders[] = {{.run = use_port, .context = &lock},
                                     {.run = use_plain_mutex, .context = &mutex}};
    timing_compare(contenders, COUNT_OF(contenders), 15);

    report_begin_table(out, "An uncontended lock and unlock on this host", NULL);
    report_case(out, (report_figure){"ns", contenders[0].median_ns / PAIRS, .decimals = 1},
                "host POSIX lock");
    report_peer(out, "plain mutex", contenders[1].median_ns / PAIRS);
    report_end_table(out);
}
