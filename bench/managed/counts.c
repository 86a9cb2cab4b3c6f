// Reference counts on the host, beside std::shared_ptr from make_shared.
#include "managed/managed_bench.h"

#include "managed/shared_ptr.h"
#include "report/timing.h"
#include "support/parallel.h"
#include "support/support.h"

#include <allot/counted.h>
#include <allot/heap.h>

static allot_counter counter;
static const allot_counted_type message = {.counter = &counter};

static void retain_and_release(void *unused)
{
    (void)unused;
    void *const original = allot_counted_new(&message, MESSAGE_BYTES);
    for (int i = 0; i < COUNT_CALLS; i++) {
        void *const copy = allot_retain(original);
        USE(copy);
        allot_release(copy);
    }
    allot_release(original);
}

static void upgrade_and_release(void *unused)
{
    (void)unused;
    void *const original = allot_counted_new(&message, MESSAGE_BYTES);
    allot_counted_weak *const weak = allot_counted_weaken(original);
    for (int i = 0; i < COUNT_CALLS; i++) {
        void *const copy = allot_counted_upgrade(weak);
        USE(copy);
        allot_release(copy);
    }
    allot_counted_drop(weak);
    allot_release(original);
}

static void make_and_release(void *unused)
{
    (void)unused;
    for (int i = 0; i < COUNT_CALLS; i++) {
        void *const made = allot_counted_new(&message, MESSAGE_BYTES);
        USE(made);
        allot_release(made);
    }
}

/// `share` of the peer's time is the bar, or 0 for none.
static void report_pair(report *out, const char *name, timing_step *ours, timing_step *peer,
                        double share)
{
    timing_contender both[] = {{.run = ours}, {.run = peer}};
    timing_compare(both, COUNT_OF(both), 31);
    const double peer_ns = both[1].median_ns / COUNT_CALLS;
    report_case(out,
                (report_figure){"ns/pair", both[0].median_ns / COUNT_CALLS, share * peer_ns, 2},
                "counts: %s", name);
    report_peer(out, "std::shared_ptr", peer_ns);
}

static void *do_nothing(void *unused)
{
    return unused;
}

void report_counts(report *out)
{
    // Until a program has started a thread, shared_ptr does not count atomically.
    pthread_join(start_thread(do_nothing, NULL), NULL);
    static unsigned char memory[4096];
    allot_counter_init(&counter, allot_heap_as_allocator(allot_heap_init(memory, sizeof memory)));

    report_begin_table(out, "Reference counts, in a program that has threads", NULL);
    report_pair(out, "retain and release", retain_and_release, shared_ptr_copy, 1);
    report_pair(out, "upgrade and release", upgrade_and_release, shared_ptr_lock, 0);
    report_pair(out, "new and last release", make_and_release, shared_ptr_make, 0);
    report_end_table(out);
}
