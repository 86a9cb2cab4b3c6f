// Finds the sound chunks among whatever else the input holds.
#include "trace/recording.h"

#include "trace/chunk.h"
#include "trace/error.h"
#include "trace/recording_run.h"
#include "trace/recording_state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHUNK_MAX_WORDS = CHUNK_BODY + CHUNK_MAX_BODY_WORDS,
    /// The longest chunk, with a carriage return before every byte.
    LOOK_AHEAD_BYTES = CHUNK_MAX_WORDS * 4 * 2,
    /// Enough for a dump of RAM, and few enough that a huge file of another kind is soon refused.
    SEARCHED_BYTES = 64 << 20,
};

/// Copies `count` bytes from `*from` on. A console that `adds_returns` has put one before each line
/// feed.
static bool take_bytes(trace_bytes *from, bool adds_returns, void *to, size_t count)
{
    size_t used = 0;
    if (!adds_returns && count <= from->count) {
        memcpy(to, from->at, count);
        used = count;
        count = 0;
    }
    for (uint8_t *next = to; count != 0 && used < from->count; count--) {
        used += from->at[used] == '\r' && used + 1 < from->count && from->at[used + 1] == '\n';
        *next++ = from->at[used++];
    }
    *from = (trace_bytes){from->at + used, from->count - used};
    return count == 0;
}

static void swap_words(uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        words[i] = __builtin_bswap32(words[i]);
    }
}

/// If a sound chunk starts `bytes`, gives it in this computer's byte order and returns its length.
static size_t take_chunk(trace_bytes bytes, uint32_t chunk[CHUNK_MAX_WORDS])
{
    if (bytes.count < sizeof(uint32_t[CHUNK_BODY]) || bytes.at[0] != CHUNK_FIRST_BYTE) {
        return 0;
    }
    const bool adds_returns = bytes.at[3] == '\r';
    trace_bytes rest = bytes;
    if (!take_bytes(&rest, adds_returns, chunk, sizeof(uint32_t[CHUNK_BODY])) ||
        chunk[CHUNK_MAGIC] != chunk_magic()) {
        return 0;
    }
    const bool is_swapped = chunk[CHUNK_SHAPE] >> 24 != 0;
    swap_words(chunk + CHUNK_SHAPE, is_swapped ? CHUNK_BODY - CHUNK_SHAPE : 0);
    const size_t words = chunk_body_words(chunk);
    if (!take_bytes(&rest, adds_returns, chunk + CHUNK_BODY, words * 4)) {
        return 0;
    }
    swap_words(chunk + CHUNK_BODY, is_swapped ? words : 0);
    // All zero has a checksum of zero, but no version.
    const bool is_sound = chunk[CHUNK_CHECK] == chunk_check(chunk) && chunk[CHUNK_SHAPE] != 0;
    return is_sound ? bytes.count - rest.count : 0;
}

/// If a recorder's state starts `bytes`, returns its size with the ring.
static size_t measure_state(trace_bytes bytes, bool *is_swapped)
{
    uint32_t words[RECORDING_STATE_WORDS];
    if (bytes.count < sizeof words ||
        (memcmp(bytes.at, "AREC", 4) != 0 && memcmp(bytes.at, "CERA", 4) != 0)) {
        return 0;
    }
    memcpy(words, bytes.at, sizeof words);
    *is_swapped = recording_state_bytes(words) == 0;
    swap_words(words, *is_swapped ? RECORDING_STATE_WORDS : 0);
    return recording_state_bytes(words);
}

bool trace_starts_recording(trace_bytes bytes)
{
    uint32_t chunk[CHUNK_MAX_WORDS];
    bool is_swapped = false;
    return take_chunk(bytes, chunk) != 0 || measure_state(bytes, &is_swapped) != 0;
}

bool trace_is_recording(trace_bytes bytes)
{
    // Of a chunk, and of a state in either byte order.
    static const uint8_t first_bytes[] = {CHUNK_FIRST_BYTE, 'A', 'C'};
    const uint8_t *const end = bytes.at + bytes.count;
    for (size_t i = 0; i < sizeof first_bytes; i++) {
        for (const uint8_t *at = bytes.at;
             (at = memchr(at, first_bytes[i], (size_t)(end - at))) != NULL; at++) {
            if (trace_starts_recording((trace_bytes){at, (size_t)(end - at)})) {
                return true;
            }
        }
    }
    return false;
}

bool trace_file_has_recording(FILE *file)
{
    uint8_t window[TRACE_INPUT_BYTES];
    const off_t step = sizeof window - LOOK_AHEAD_BYTES;
    for (off_t at = 0; at < SEARCHED_BYTES; at += step) {
        const ssize_t count = pread(fileno(file), window, sizeof window, at);
        if (count <= 0) {
            break;
        }
        if (trace_is_recording((trace_bytes){window, (size_t)count})) {
            return true;
        }
    }
    return false;
}

static bool add_chunk(void *run, const uint32_t *chunk)
{
    return recording_run_add(run, chunk);
}

static bool read_state(trace_input *input, size_t bytes, bool is_swapped, recording_run *run)
{
    uint32_t *words = malloc(bytes);
    if (words == NULL) {
        return TRACE_FAIL(run->error, 0, "this computer has no memory for the recorder's ring");
    }
    size_t filled = 0;
    for (trace_bytes next; filled < bytes && (next = trace_input_peek(input, 1)).count != 0;) {
        const size_t count = next.count < bytes - filled ? next.count : bytes - filled;
        memcpy((uint8_t *)words + filled, next.at, count);
        trace_input_skip(input, count);
        filled += count;
    }
    swap_words(words, is_swapped ? filled / 4 : 0);
    const bool read =
        filled == bytes
            ? recording_state_chunks(words, add_chunk, run)
            : TRACE_FAIL(run->error, 0, "the dump ends after %zu of the recorder's %zu bytes",
                         filled, bytes);
    free(words);
    return read;
}

static bool read_chunks(trace_input *input, recording_run *run)
{
    uint32_t chunk[CHUNK_MAX_WORDS];
    for (trace_bytes next; (next = trace_input_peek(input, LOOK_AHEAD_BYTES)).count != 0;) {
        bool is_swapped = false;
        const size_t length = take_chunk(next, chunk);
        const size_t state_bytes = length == 0 ? measure_state(next, &is_swapped) : 0;
        if (state_bytes != 0) {
            // What surrounds it is the rest of the target's RAM.
            run->skipped = (recording_skipped){0};
            return read_state(input, state_bytes, is_swapped, run);
        }
        if (length == 0) {
            recording_run_skip(run, next.at[0]);
        } else if (!recording_run_add(run, chunk)) {
            return false;
        }
        trace_input_skip(input, length == 0 ? 1 : length);
    }
    return true;
}

bool trace_read_recording(trace_input *input, trace_builder *builder, trace_error *error)
{
    builder->trace.is_binary = true;
    builder->trace.target.ids_are_addresses = true;
    recording_run run = {.builder = builder, .error = error};
    const bool read = read_chunks(input, &run);
    recording_run_finish(&run);
    return read && (run.records != 0 ||
                    TRACE_FAIL(error, 0,
                               "the recording has no events; if the linker wraps the allocator, "
                               "check its flags, and compile the allocator with -fno-lto"));
}
