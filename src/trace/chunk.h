/// The stream, as docs/recording-format.md describes it. Recordings must open in every later
/// release, so nothing here may change its meaning.
#ifndef ALLOT_TRACE_CHUNK_H
#define ALLOT_TRACE_CHUNK_H

#include "base/compiler.h"

enum {
    RECORDING_VERSION = 1,
    /// The first byte of a chunk, which UTF-8 never has.
    CHUNK_FIRST_BYTE = 0xFA,
};

/// The words of a chunk.
enum {
    CHUNK_MAGIC,
    CHUNK_SHAPE,  ///< From the low byte up: version, chunk_kind, words in the body, zero.
    CHUNK_NUMBER, ///< How many events came before, lost ones included.
    CHUNK_CHECK,
    CHUNK_BODY,
    CHUNK_MAX_BODY_WORDS = 255,
};

typedef enum chunk_kind {
    CHUNK_OF_EVENTS,
    CHUNK_OF_FACTS,
} chunk_kind;

/// A fact is a word with its type in the low half and its length in the high half, then that many.
typedef enum fact_type {
    FACT_BUILD = 1, ///< From the low byte up: bytes in a pointer, alignment, checks.
    FACT_CLOCK,     ///< Ticks in a second, or 0 if unknown. Without it, times mean nothing.
    FACT_HEAP,      ///< Address and size, two words each.
    FACT_DROPPED,   ///< Events that the recorder has given up so far.
    FACT_MODULE,    ///< Load address, in two words, then a path.
} fact_type;

typedef enum recorded_kind {
    RECORDED_LONG, ///< The real kind is at LONG_KIND_SHIFT.
    RECORDED_ALLOC,
    RECORDED_FREE,
    RECORDED_REALLOC,
} recorded_kind;

enum {
    // The first word of every event.
    EVENT_KIND_MASK = 3,
    EVENT_HAS_TIME = 1 << 2,
    EVENT_OWNER_SHIFT = 3,

    // A short event has its site above that, and its address and amount in a second word. Site and
    // address are relative to those of the last long event, less a reach.
    SHORT_SITE_SHIFT = 11,
    SHORT_SITE_BITS = 21,
    SHORT_ADDRESS_BITS = 19, ///< In units of 4 bytes.
    SHORT_REACH = 1 << 20,
    EVENT_AMOUNT_SHIFT = 19,
    EVENT_AMOUNT_BITS = 13,

    // A long event has flags, each of which adds a word, and its amount in the first word.
    LONG_KIND_SHIFT = 11,
    LONG_HAS_BYTES = 1 << 13, ///< The amount is then 0, or 1 + the logarithm of the alignment.
    LONG_HAS_BYTES_HIGH = 1 << 14,
    LONG_HAS_ADDRESS_HIGH = 1 << 15,
    LONG_HAS_SITE_HIGH = 1 << 16,
    LONG_HAS_OLD_HIGH = 1 << 17,
    LONG_HAS_AGE = 1 << 18,
};

/// The same four bytes in either byte order. The line feed shows whether a console has put carriage
/// returns into the stream.
ALLOT_INLINE uint32_t chunk_magic(void)
{
    const union {
        uint8_t bytes[4];
        uint32_t word;
    } magic = {{CHUNK_FIRST_BYTE, 0x41, 0x52, 0x0A}};
    return magic.word;
}

ALLOT_INLINE uint32_t chunk_shape(chunk_kind kind, uint32_t body_words)
{
    return RECORDING_VERSION | (uint32_t)kind << 8 | body_words << 16;
}

ALLOT_INLINE uint32_t chunk_body_words(const allot_word *chunk)
{
    return chunk[CHUNK_SHAPE] >> 16 & 0xFFU;
}

ALLOT_INLINE uint32_t chunk_bytes(const allot_word *chunk)
{
    return (CHUNK_BODY + chunk_body_words(chunk)) * 4U;
}

ALLOT_INLINE uint32_t fact_head(fact_type type, uint32_t words)
{
    return (uint32_t)type | words << 16;
}

/// Each step can be undone, so damage within one word always shows.
ALLOT_INLINE uint32_t check_step(uint32_t check, uint32_t word)
{
    const uint32_t mixed = (check ^ word) * 0x9E3779B1U;
    return (mixed ^ mixed >> 16) * 0x9E3779B1U;
}

ALLOT_STEP uint32_t chunk_check(const allot_word *chunk)
{
    uint32_t check = check_step(check_step(0, chunk[CHUNK_SHAPE]), chunk[CHUNK_NUMBER]);
    const allot_word *word = chunk + CHUNK_BODY;
    const uint32_t count = chunk_body_words(chunk);
    const allot_word *const end = word + count;
    for (const allot_word *const fours = end - (ALLOT_FOR_SIZE ? count : count % 4U); word != fours;
         word += 4) {
        const uint32_t a = word[0];
        const uint32_t b = word[1];
        const uint32_t c = word[2];
        const uint32_t d = word[3];
        check = check_step(check_step(check_step(check_step(check, a), b), c), d);
    }
    for (; word != end; word++) {
        check = check_step(check, *word);
    }
    return check;
}

/// Completes a chunk that has its shape, number and body.
ALLOT_INLINE void chunk_seal(allot_word *chunk)
{
    chunk[CHUNK_MAGIC] = chunk_magic();
    chunk[CHUNK_CHECK] = chunk_check(chunk);
}

#endif
