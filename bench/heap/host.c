// The host build beside glibc's malloc.
#include "heap/heap_bench.h"

#include "heap/workloads.h"
#include "report/timing.h"
#include "support/support.h"

#include <allot/heap.h>

#include <malloc.h>
#include <math.h>
#include <string.h>

enum {
    REGION_BYTES = 512 << 20
};

/// One heap's run through a workload.
typedef struct runner {
    const workload *work;
    void *region; ///< For Allot; NULL for glibc.
    allot_heap *heap;
    void **blocks;
} runner;

static void *step_allot(const runner *self, trace_event event, void *block)
{
    if (event.kind == TRACE_FREE) {
        allot_heap_free(self->heap, block);
        return NULL;
    }
    if (event.kind == TRACE_REALLOC) {
        return allot_heap_realloc(self->heap, block, event.bytes);
    }
    return self->work->alignment == 0
               ? allot_heap_alloc(self->heap, event.bytes)
               : allot_heap_aligned_alloc(self->heap, self->work->alignment, event.bytes);
}

static void *step_glibc(const runner *self, trace_event event, void *block)
{
    if (event.kind == TRACE_FREE) {
        free(block);
        return NULL;
    }
    if (event.kind == TRACE_REALLOC) {
        return realloc(block, event.bytes);
    }
    return self->work->alignment == 0 ? malloc(event.bytes)
                                      : memalign(self->work->alignment, event.bytes);
}

static void run_events(const runner *self, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const trace_event event = self->work->events[i];
        void **block = &self->blocks[event.slot];
        *block =
            self->heap != NULL ? step_allot(self, event, *block) : step_glibc(self, event, *block);
        if (event.kind == TRACE_FREE || event.bytes == 0) {
            continue;
        }
        if (*block == NULL) {
            errx(EXIT_BROKEN, "the host ran out of memory at event %zu", i);
        }
        *(char *)*block = 1; // A program touches what it allocates.
    }
}

static void set_up(void *context)
{
    runner *self = context;
    if (self->region != NULL) {
        self->heap = allot_heap_init(self->region, REGION_BYTES);
        if (self->heap == NULL) {
            errx(EXIT_BROKEN, "the heap refuses %d bytes", REGION_BYTES);
        }
    }
    run_events(self, 0, self->work->untimed_events);
}

static void run(void *context)
{
    const runner *self = context;
    run_events(self, self->work->untimed_events, self->work->event_count);
}

static void free_glibc_blocks(void *context)
{
    const runner *self = context;
    for (size_t slot = 0; slot < self->work->slot_count; slot++) {
        free(self->blocks[slot]);
        self->blocks[slot] = NULL;
    }
}

typedef struct event_times {
    double allot_ns;
    double glibc_ns;
} event_times;

static event_times time_workload(const workload *work, void *region)
{
    const size_t rounds = work->event_count > 1000000 ? 5 : 31;
    runner allot = {work, region, NULL, must_calloc(work->slot_count, sizeof(void *))};
    runner glibc = {work, NULL, NULL, must_calloc(work->slot_count, sizeof(void *))};
    timing_contender contenders[] = {
        {set_up, run, NULL, .context = &allot},
        {set_up, run, free_glibc_blocks, .context = &glibc},
    };
    timing_compare(contenders, COUNT_OF(contenders), rounds);
    free(allot.blocks);
    free(glibc.blocks);
    const double events = (double)(work->event_count - work->untimed_events);
    return (event_times){contenders[0].median_ns / events, contenders[1].median_ns / events};
}

static void report_times(report *out, const char *name, event_times times)
{
    report_case(out, (report_figure){"ns/event", times.allot_ns, .decimals = 1}, "host: %s", name);
    report_peer(out, "glibc", times.glibc_ns);
}

static void report_traces(report *out, const trace_list *traces, void *region)
{
    event_times mean = {1, 1};
    for (size_t i = 0; i < traces->count; i++) {
        const trace_log *trace = &traces->each[i].log;
        const workload work = {trace->events, trace->event_count, .slot_count = trace->slot_count};
        const event_times times = time_workload(&work, region);
        report_times(out, traces->each[i].name, times);
        mean.allot_ns *= pow(times.allot_ns, 1 / (double)traces->count);
        mean.glibc_ns *= pow(times.glibc_ns, 1 / (double)traces->count);
    }
    report_times(out, "geometric mean of the traces", mean);
}

static void report_generated(report *out, const char *name, workload work, void *region)
{
    report_times(out, name, time_workload(&work, region));
    free(work.events);
}

void report_host(report *out, const trace_list *traces)
{
    void *region = must_calloc(REGION_BYTES, 1);
    report_begin_table(out, "On the host, in one thread: medians of interleaved runs", NULL);
    report_traces(out, traces, region);
    report_generated(out, "random, 1,000 live blocks", workload_churn(1000, 100000, 0), region);
    report_generated(out, "random, 1,000,000 live blocks", workload_churn(1000000, 1000000, 0),
                     region);
    report_generated(out, "realloc growth", workload_growth(64, 50000), region);
    report_generated(out, "aligned to 64", workload_churn(1000, 100000, 64), region);
    report_end_table(out);
    free(region);
}
