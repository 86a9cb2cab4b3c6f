/// Makes a trace of sound chunks: accounts for what lies between them, and puts right the order of
/// a realloc that another thread overtook.
#ifndef ALLOT_TOOL_TRACE_RECORDING_RUN_H
#define ALLOT_TOOL_TRACE_RECORDING_RUN_H

#include "trace/builder.h"

/// What has come since the last chunk.
typedef struct recording_skipped {
    uint64_t bytes;
    uint64_t line_feeds;
    bool is_binary;
} recording_skipped;

/// A block whose address was given out again before any event had released it.
typedef struct displaced_block {
    uint64_t address; ///< 0 once its realloc has come.
    uint32_t number;  ///< Of the event that took the address.
    uint32_t record;
} displaced_block;

/// How many displaced blocks are remembered. A thread's realloc is forgotten if so many others are
/// overtaken while it waits; its block is then freed early, and counted as a missed free.
#define RECORDING_DISPLACED_BLOCKS 4096U

/// Starts as all zero, but for the first two.
typedef struct recording_run {
    trace_builder *builder;
    trace_error *error;
    recording_skipped skipped;
    uint32_t records;    ///< The events read so far.
    uint32_t number;     ///< That the next event should have.
    uint32_t last_check; ///< Of the last chunk.
    bool has_chunk;
    bool has_program; ///< The first module has been named since the target began.
    bool has_time;
    uint32_t clock; ///< The target's, at `time`.
    uint64_t time;
    uint64_t displaced_count;
    displaced_block displaced[RECORDING_DISPLACED_BLOCKS]; ///< The latest, as a ring.
} recording_run;

/// Passes a byte that belongs to no chunk.
void recording_run_skip(recording_run *run, uint8_t byte);

/// `chunk` has the right checksum.
bool recording_run_add(recording_run *run, const uint32_t *chunk);

void recording_run_finish(recording_run *run);

#endif
