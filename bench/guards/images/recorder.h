/// What the recorder's images have beside the recorder.
#ifndef BENCH_GUARDS_IMAGES_RECORDER_H
#define BENCH_GUARDS_IMAGES_RECORDER_H

#include <allot/recorder.h>

enum {
    BENCH_RING_PAGES = 8
};

/// Stand for a timer's register and a wire.
extern volatile uint32_t bench_ticks;
extern uint32_t bench_sent_bytes;

allot_recorder *bench_start(bool writes, bool is_timed);
bool bench_drain(allot_recorder *recorder);

#endif
