/// Decodes the body of a chunk of events.
#ifndef ALLOT_TOOL_TRACE_RECORDING_EVENTS_H
#define ALLOT_TOOL_TRACE_RECORDING_EVENTS_H

#include "trace/chunk.h"

enum {
    CHUNK_MAX_EVENTS = CHUNK_MAX_BODY_WORDS / 2,
};

typedef struct recorded_event {
    recorded_kind kind;
    uint8_t owner;
    uint8_t alignment_code; ///< 0 for none, or 1 + its logarithm.
    uint32_t time;
    uint32_t age; ///< For a realloc: the events of others that were noted while it ran.
    uint64_t address;
    uint64_t old_address;
    uint64_t site;
    uint64_t bytes;
} recorded_event;

typedef struct recorded_events {
    recorded_event each[CHUNK_MAX_EVENTS];
    uint32_t count;
} recorded_events;

/// Returns false if no recorder would have written this body.
bool recording_decode(const uint32_t *chunk, recorded_events *events);

#endif
