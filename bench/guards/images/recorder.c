#include "guards/images/recorder.h"

ALLOT_RECORDER_DEFINE(ring, BENCH_RING_PAGES);

volatile uint32_t bench_ticks;
uint32_t bench_sent_bytes;

static uint32_t read_ticks(void)
{
    return bench_ticks;
}

static size_t count_bytes(void *context, const void *bytes, size_t count)
{
    (void)context;
    (void)bytes;
    bench_sent_bytes += (uint32_t)count;
    return count;
}

allot_recorder *bench_start(bool writes, bool is_timed)
{
    allot_recorder *recorder = ring_init();
    const allot_recorder_options options = {.write = writes ? count_bytes : NULL,
                                            .clock = is_timed ? read_ticks : NULL};
    allot_recorder_configure(recorder, &options);
    return recorder;
}

bool bench_drain(allot_recorder *recorder)
{
    return allot_recorder_drain(recorder, count_bytes, NULL);
}
