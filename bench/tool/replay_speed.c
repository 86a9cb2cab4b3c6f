// A replay beside glibc's malloc on the same events, and `size` beside a replay. Parsing aside.
#include "tool/tool_bench.h"

#include "engine/sizing.h"
#include "parts/host_replay.h"

#include <math.h>

#define BAR_SIZE_IN_REPLAYS 30

typedef struct race {
    const trace_log *trace;
    allocator_setup setup;
    replayer runner;
    size_t heap_bytes; ///< The recommended size.
    void **blocks;     ///< glibc's.
} race;

/// With all that `allot replay` reports.
static void run_replay(void *context)
{
    race *const self = context;
    replay_result result;
    if (replayer_run(&self->runner, self->trace, &self->setup, self->heap_bytes, &result) !=
        REPLAY_SERVED) {
        errx(EXIT_BROKEN, "%s does not fit in the size recommended for it", self->trace->name);
    }
}

static void run_size(void *context)
{
    race *const self = context;
    const trace_group traces = {self->trace, 1};
    const sizing smallest = sizing_smallest(&self->runner, traces, &self->setup);
    const size_advice advice =
        sizing_advise(&self->runner, traces, &self->setup, smallest, SIZING_DEFAULT_MARGIN_PERCENT);
    self->heap_bytes = advice.recommended_bytes;
    free(advice.results);
}

/// Like a replay, it never writes to a block.
static void run_glibc(void *context)
{
    const race *const self = context;
    const trace_event *const end = self->trace->events + self->trace->event_count;
    void **const blocks = self->blocks;
    for (const trace_event *event = self->trace->events; event != end; event++) {
        blocks[event->slot] = step_glibc(NULL, 0, *event, blocks[event->slot]);
    }
}

static void clear_up_glibc(void *context)
{
    const race *const self = context;
    free_glibc_blocks(self->blocks, self->trace->slot_count);
}

typedef struct race_times {
    double replay_ns; ///< For each event, as is the next.
    double glibc_ns;
    double size_in_replays;
} race_times;

static race_times time_trace(const trace_log *trace)
{
    race self = {
        .trace = trace,
        .setup = {.kind = &heap_kind, .target = ENGINE_DEFAULT_TARGET},
        .blocks = must_calloc(trace->slot_count, sizeof(void *)),
    };
    timing_contender searching[] = {
        {.run = run_size, .context = &self},
        {.run = run_replay, .context = &self},
    };
    timing_compare(searching, COUNT_OF(searching), 15);
    timing_contender replaying[] = {
        {.run = run_replay, .context = &self},
        {.run = run_glibc, .tear_down = clear_up_glibc, .context = &self},
    };
    timing_compare(replaying, COUNT_OF(replaying), 101);
    replayer_release(&self.runner);
    free(self.blocks);
    const double events = (double)trace->event_count;
    return (race_times){replaying[0].median_ns / events, replaying[1].median_ns / events,
                        searching[0].median_ns / searching[1].median_ns};
}

static void report_replay(report *out, const char *name, race_times times, double bar)
{
    report_case(out, (report_figure){"ns/event", times.replay_ns, bar, 1}, "replay: %s", name);
    report_peer(out, "glibc", times.glibc_ns);
}

void report_replay_speed(report *out, const trace_list *traces)
{
    race_times mean = {1, 1, 0};
    report_begin_table(out, "Replay and size, parsing aside: medians of interleaved runs", NULL);
    for (size_t i = 0; i < traces->count; i++) {
        const race_times times = time_trace(&traces->each[i].log);
        report_replay(out, traces->each[i].name, times, 0);
        mean.replay_ns *= pow(times.replay_ns, 1 / (double)traces->count);
        mean.glibc_ns *= pow(times.glibc_ns, 1 / (double)traces->count);
        mean.size_in_replays = fmax(mean.size_in_replays, times.size_in_replays);
    }
    report_replay(out, "geometric mean", mean, mean.glibc_ns);
    report_case(out, (report_figure){"replays", mean.size_in_replays, BAR_SIZE_IN_REPLAYS, 1},
                "size: the slowest trace");
    report_end_table(out);
}
