#include "parts/host_replay.h"

#include <math.h>

void free_glibc_blocks(void **blocks, size_t count)
{
    for (size_t slot = 0; slot < count; slot++) {
        free(blocks[slot]);
        blocks[slot] = NULL;
    }
}

static void run_glibc(void *context)
{
    replay_on_host(context, step_glibc);
}

static void clear_up_glibc(void *context)
{
    const host_replay *const self = context;
    free_glibc_blocks(self->blocks, self->work->slot_count);
}

/// Runs the untimed events, and leaves the others for the next run.
static void set_the_scene(void *context)
{
    host_replay *const self = context;
    self->first_event = 0;
    self->end_event = self->work->untimed_events;
    self->subject->run(self);
    self->first_event = self->end_event;
    self->end_event = self->work->event_count;
}

static void open_and_set_the_scene(void *context)
{
    host_replay *const self = context;
    self->allocator = self->subject->open(self->subject->memory, self->subject->bytes);
    if (self->allocator == NULL) {
        errx(EXIT_BROKEN, "an allocator refuses %zu bytes", self->subject->bytes);
    }
    set_the_scene(self);
}

static event_times time_workload(const host_subject *subject, workload work)
{
    static const host_subject glibc = {.run = run_glibc};
    host_replay ours = {&work, subject, .blocks = must_calloc(work.slot_count, sizeof(void *))};
    host_replay theirs = {&work, &glibc, .blocks = must_calloc(work.slot_count, sizeof(void *))};
    timing_contender contenders[] = {
        {open_and_set_the_scene, subject->run, NULL, .context = &ours},
        {set_the_scene, run_glibc, clear_up_glibc, .context = &theirs},
    };
    const size_t events = work.event_count - work.untimed_events;
    timing_compare(contenders, COUNT_OF(contenders), rounds_for(events));
    free(ours.blocks);
    free(theirs.blocks);
    return (event_times){contenders[0].median_ns / (double)events,
                         contenders[1].median_ns / (double)events};
}

void report_event_times(report *out, const host_subject *subject, const char *name,
                        event_times times)
{
    report_case(out, (report_figure){"ns/event", times.allot_ns, .decimals = 1}, "host: %s%s",
                subject->prefix, name);
    report_peer(out, "glibc", times.glibc_ns);
}

event_times race_on_traces(report *out, const host_subject *subject, const trace_list *traces)
{
    event_times mean = {1, 1};
    for (size_t i = 0; i < traces->count; i++) {
        const event_times times = time_workload(subject, workload_of_trace(&traces->each[i].log));
        report_event_times(out, subject, traces->each[i].name, times);
        mean.allot_ns *= pow(times.allot_ns, 1 / (double)traces->count);
        mean.glibc_ns *= pow(times.glibc_ns, 1 / (double)traces->count);
    }
    return mean;
}

void race_on_generated(report *out, const host_subject *subject, const char *name, workload work)
{
    report_event_times(out, subject, name, time_workload(subject, work));
    free(work.events);
}
