/// Gets the chunks that were never sent out of a recorder's memory, wherever the program stopped.
#ifndef ALLOT_TOOL_TRACE_RECORDING_STATE_H
#define ALLOT_TOOL_TRACE_RECORDING_STATE_H

#include <allot/recorder.h>

#define RECORDING_STATE_WORDS (ALLOT_RECORDER_BYTES(0) / 4U)

/// The size of the recorder, with its ring, whose state is `words`. 0 if that is none.
size_t recording_state_bytes(const uint32_t words[RECORDING_STATE_WORDS]);

/// Returns false to stop.
typedef bool recording_chunk_taker(void *context, const uint32_t *chunk);

/// Gives `take` the pages in order, and then the facts, each sealed. A page that has no page's
/// shape is left out, and so shows as lost. `words` has recording_state_bytes, which is not 0.
bool recording_state_chunks(const uint32_t *words, recording_chunk_taker *take, void *context);

#endif
