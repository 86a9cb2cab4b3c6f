/// The recorder's state, which its ring of pages follows.
///
/// A page is a chunk of the stream in the making. Events fill the open page; the closed pages from
/// `oldest` up to it wait to be sent. A page has its number when it opens, its shape when it
/// closes, and its magic and checksum when it is sent, outside the lock. Places are offsets from
/// the state, and `cursor` is stored last, so the memory can be read after a stop at any
/// instruction.
#ifndef ALLOT_TRACE_RING_H
#define ALLOT_TRACE_RING_H

#include "base/lock.h"
#include "base/record.h"
#include "trace/chunk.h"

#include <allot/recorder.h>

#define RECORDER_MAGIC STAMP_MAGIC('A', 'R', 'E', 'C')

enum {
    RECORDER_LAYOUT_VERSION = 1,
    RECORDER_FACT_WORDS = 11,
    RECORDER_DROPPED_WORD = CHUNK_BODY + 1, ///< In `facts`.
    RECORDER_PAGES_BETWEEN_FACTS = 32,
    /// Until a page's sending begins: how many events were dropped between it and the next.
    PAGE_DROPPED_AFTER = CHUNK_CHECK,
};

struct allot_recorder {
    allocator_stamp stamp;
    volatile uint32_t cursor; ///< Where the next event goes.
    uint32_t short_limit;     ///< A short event may start below this. 0 while the page is empty.
    volatile uint32_t events; ///< Lost ones included.
    uint32_t time;            ///< The latest in the open page, or 0.
    wide_value address_base;  ///< The last long event's, with SHORT_REACH off the low half.
    wide_value site_base;
    wide_value clock;
    allot_lock lock;
    uint32_t open; ///< The page that holds `cursor`.
    uint32_t oldest;
    uint32_t end; ///< Of the ring.
    uint32_t keep_latest;
    uint32_t dropped;

    wide_value write;
    wide_value context;
    uint32_t is_sending; ///< A call has the right to send, and to use the next two unlocked.
    uint32_t chunk;      ///< What is being sent: `oldest`, `facts`, or 0.
    uint32_t sent_bytes;
    uint32_t pages_until_facts;
    uint32_t dropped_shown; ///< How many of the dropped events the stream is sure to show.
    uint32_t facts[CHUNK_BODY + RECORDER_FACT_WORDS];
};

enum {
    RECORDER_FIRST_PAGE = sizeof(allot_recorder),
};

ALLOT_INLINE allot_word *recorder_words(allot_recorder *recorder, uint32_t offset)
{
    return (allot_word *)(void *)((uint8_t *)recorder + offset);
}

ALLOT_INLINE uint32_t page_after(const allot_recorder *recorder, uint32_t page)
{
    const uint32_t next = page + ALLOT_RECORDER_PAGE_BYTES;
    return next != recorder->end ? next : RECORDER_FIRST_PAGE;
}

/// The shape of `page`, given that its events end at `cursor`.
ALLOT_INLINE uint32_t page_shape(uint32_t page, uint32_t cursor)
{
    return chunk_shape(CHUNK_OF_EVENTS, (cursor - page) / 4U - CHUNK_BODY);
}

ALLOT_INLINE void open_page(allot_recorder *recorder, uint32_t page)
{
    *(volatile allot_word *)&recorder_words(recorder, page)[CHUNK_NUMBER] = recorder->events;
    recorder_words(recorder, page)[PAGE_DROPPED_AFTER] = 0;
    recorder->cursor = page + CHUNK_BODY * 4U;
    recorder->open = page;
    recorder->short_limit = 0;
    recorder->time = 0;
}

/// Closes the open page, and opens `next`.
ALLOT_INLINE void turn_page(allot_recorder *recorder, uint32_t next)
{
    *(volatile allot_word *)&recorder_words(recorder, recorder->open)[CHUNK_SHAPE] =
        page_shape(recorder->open, recorder->cursor);
    open_page(recorder, next);
}

/// Gives the closed pages to the options' write function.
void allot_recorder_send_closed(allot_recorder *recorder);

#endif
