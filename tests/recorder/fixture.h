/// A recorder whose stream is kept, beside a list of what it was told.
#ifndef ALLOT_TESTS_RECORDER_FIXTURE_H
#define ALLOT_TESTS_RECORDER_FIXTURE_H

#include "support/testing.h"
#include "trace/trace.h"

#include <allot/recorder.h>

enum {
    WIRE_BYTES = 1 << 21,
    MAX_TOLD = 8192,
};

typedef struct wire {
    uint8_t bytes[WIRE_BYTES];
    size_t count;
    size_t takes_at_once; ///< The most that one write takes.
} wire;

typedef struct told_event {
    trace_kind kind;
    uint32_t bytes;
    uintptr_t address;
    trace_detail detail;
} told_event;

/// start_recorder resets all of these.
extern wire sent;
extern told_event told[MAX_TOLD];
extern size_t told_count;
extern uint64_t ticks;
extern _Thread_local uint8_t running_owner;

size_t write_to_wire(void *context, const void *bytes, size_t count);
uint32_t read_ticks(void);

/// With the clock, and `write` unless that is NULL.
allot_recorder *start_recorder(size_t pages, allot_recorder_write *write);

/// Notes `count` seeded events of every form, and adds them to `told`.
void tell_random(allot_recorder *recorder, uint32_t seed, size_t count);

/// Notes `count` allocations of distinct blocks, each with its index in `told` as its size.
void tell_numbered(allot_recorder *recorder, size_t count);

void *address(uintptr_t value);

bool try_to_read(const void *bytes, size_t count, trace_log *trace, trace_error *error);
trace_log read_bytes(const void *bytes, size_t count);

/// Drains the recorder to the wire, and reads all that is on it.
trace_log read_back(allot_recorder *recorder);

/// The trace holds just what was told. Releases it.
void assert_as_told(trace_log trace);

/// The trace holds some of what tell_numbered told, in order, and nothing else.
void assert_some_numbered(const trace_log *trace);

uint64_t caveats_in(const trace_log *trace);

int test_stream(void);
int test_damage(void);
int test_threads(void);

#endif
