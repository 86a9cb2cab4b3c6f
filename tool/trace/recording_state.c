#include "trace/recording_state.h"

#include "trace/recording_events.h"
#include "trace/ring.h"

#include <string.h>

enum {
    PAGE_WORDS = ALLOT_RECORDER_PAGE_BYTES / 4,
};

static allot_recorder state_in(const uint32_t *words)
{
    allot_recorder state;
    memcpy(&state, words, sizeof state);
    return state;
}

static bool starts_page(uint32_t offset)
{
    return offset % ALLOT_RECORDER_PAGE_BYTES == RECORDER_FIRST_PAGE;
}

/// From the cursor, since `open` changes after it. The cursor may be at its page's very end.
static uint32_t open_page_of(const allot_recorder *state)
{
    const uint32_t last_word = state->cursor - 4U;
    return last_word - (last_word - RECORDER_FIRST_PAGE) % ALLOT_RECORDER_PAGE_BYTES;
}

size_t recording_state_bytes(const uint32_t words[RECORDING_STATE_WORDS])
{
    const allot_recorder state = state_in(words);
    const uint32_t open = open_page_of(&state);
    const bool is_sound = state.stamp.magic == RECORDER_MAGIC &&
                          (state.stamp.format & 0xFFU) == RECORDER_LAYOUT_VERSION &&
                          starts_page(state.end) && state.end <= ALLOT_RECORDER_MAX_BYTES &&
                          starts_page(state.oldest) && state.oldest < state.end &&
                          open < state.end && state.cursor % 4U == 0 &&
                          state.cursor - open >= CHUNK_BODY * 4U;
    return is_sound ? state.end : 0;
}

static bool take_sealed(uint32_t *chunk, chunk_kind kind, uint32_t max_body_words,
                        recording_chunk_taker *take, void *context)
{
    const uint32_t body_words = chunk_body_words(chunk);
    if (chunk[CHUNK_SHAPE] != chunk_shape(kind, body_words) || body_words > max_body_words) {
        return true;
    }
    chunk_seal(chunk);
    return take(context, chunk);
}

/// The count of events lags one behind the open page if the program stopped between the two.
static uint32_t number_after(const allot_recorder *state, const uint32_t *open_page)
{
    recorded_events events;
    const bool lags = recording_decode(open_page, &events) &&
                      open_page[CHUNK_NUMBER] + events.count == state->events + 1U;
    return state->events + (lags ? 1U : 0U);
}

bool recording_state_chunks(const uint32_t *words, recording_chunk_taker *take, void *context)
{
    allot_recorder state = state_in(words);
    const uint32_t open = open_page_of(&state);
    uint32_t chunk[PAGE_WORDS];
    bool is_last = false;
    for (uint32_t page = state.oldest; !is_last; page = page_after(&state, page)) {
        memcpy(chunk, words + page / 4U, sizeof chunk);
        is_last = page == open;
        if (is_last) {
            chunk[CHUNK_SHAPE] = page_shape(open, state.cursor);
        }
        if (!take_sealed(chunk, CHUNK_OF_EVENTS, PAGE_WORDS - CHUNK_BODY, take, context)) {
            return false;
        }
    }
    state.facts[CHUNK_NUMBER] = number_after(&state, chunk);
    state.facts[RECORDER_DROPPED_WORD] = state.dropped;
    return take_sealed(state.facts, CHUNK_OF_FACTS, RECORDER_FACT_WORDS, take, context);
}
