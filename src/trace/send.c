// Takes chunks out of the ring. One call sends at a time, and holds the lock only between chunks.
#include "base/bits.h"
#include "trace/ring.h"

/// Chooses what to send next, and returns false if nothing is due. `*may_close` allows the open
/// page to be sent, once: a write function that allocates would never let it stay empty.
ALLOT_INLINE bool choose_chunk(allot_recorder *recorder, bool *may_close)
{
    if (recorder->oldest == recorder->open && *may_close) {
        *may_close = false;
        if (recorder->short_limit != 0) {
            turn_page(recorder, page_after(recorder, recorder->open));
        }
    }
    const bool has_page = recorder->oldest != recorder->open;
    // The next page's number shows a loss. Where none follows, the facts' number does.
    if (!has_page && recorder->short_limit == 0 && recorder->dropped_shown != recorder->dropped) {
        recorder->dropped_shown = recorder->dropped;
        recorder->pages_until_facts = 0;
    }
    if (recorder->pages_until_facts == 0) {
        recorder->facts[CHUNK_NUMBER] = recorder_words(recorder, recorder->oldest)[CHUNK_NUMBER];
        recorder->facts[RECORDER_DROPPED_WORD] = recorder->dropped;
        recorder->pages_until_facts = RECORDER_PAGES_BETWEEN_FACTS;
        recorder->chunk = offsetof(allot_recorder, facts);
    } else if (has_page) {
        recorder->pages_until_facts--;
        recorder->chunk = recorder->oldest;
    }
    recorder->sent_bytes = 0;
    return recorder->chunk != 0;
}

ALLOT_INLINE bool send_chunk(allot_recorder *recorder, allot_recorder_write *write, void *context)
{
    allot_word *const chunk = recorder_words(recorder, recorder->chunk);
    uint32_t sent = recorder->sent_bytes;
    const uint32_t dropped_after = chunk[PAGE_DROPPED_AFTER];
    if (ALLOT_LIKELY(sent == 0)) {
        chunk_seal(chunk);
    }
    for (const uint32_t total = chunk_bytes(chunk); sent < total;) {
        const size_t taken = write(context, (const uint8_t *)chunk + sent, total - sent);
        // Nothing, or more than was offered: the -1 of a failed write().
        if (ALLOT_UNLIKELY(taken - 1U >= total - sent)) {
            recorder->sent_bytes = sent;
            if (sent == 0) {
                chunk[PAGE_DROPPED_AFTER] = dropped_after; // The page may yet be given up.
            }
            return false;
        }
        sent += (uint32_t)taken;
    }
    return true;
}

ALLOT_APART bool send_chunks(allot_recorder *recorder, allot_recorder_write *write, void *context,
                             bool may_close)
{
    allot_lock_key key = allot_lock_enter(&recorder->lock);
    if (recorder->is_sending != 0) {
        allot_lock_leave(&recorder->lock, key);
        return false;
    }
    recorder->is_sending = 1;
    // Once round the ring at most, however fast others fill it.
    uint32_t budget = recorder->end / ALLOT_RECORDER_PAGE_BYTES + 1U;
    bool is_taken = true;
    while (is_taken && budget != 0 &&
           (recorder->chunk != 0 || choose_chunk(recorder, &may_close))) {
        allot_lock_leave(&recorder->lock, key);
        is_taken = send_chunk(recorder, write, context);
        key = allot_lock_enter(&recorder->lock);
        if (is_taken && recorder->chunk == recorder->oldest) {
            recorder->oldest = page_after(recorder, recorder->oldest);
            budget--;
        }
        recorder->chunk = is_taken ? 0U : recorder->chunk;
    }
    recorder->is_sending = 0;
    allot_lock_leave(&recorder->lock, key);
    return is_taken;
}

ALLOT_INLINE bool send_to_own_function(allot_recorder *recorder, bool may_close)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): state has one layout for both pointer widths
    allot_recorder_write *const write = (allot_recorder_write *)narrow(recorder->write);
    return write != NULL &&
           send_chunks(recorder, write, pointer_to(narrow(recorder->context)), may_close);
}

ALLOT_FUNCTION void allot_recorder_send_closed(allot_recorder *recorder)
{
    (void)send_to_own_function(recorder, false);
}

ALLOT_FUNCTION bool allot_recorder_flush(allot_recorder *recorder)
{
    return send_to_own_function(recorder, true);
}

ALLOT_FUNCTION bool allot_recorder_drain(allot_recorder *recorder, allot_recorder_write *write,
                                         void *context)
{
    return send_chunks(recorder, write, context, true);
}

typedef struct read_buffer {
    uint8_t *next;
    size_t room;
} read_buffer;

ALLOT_FUNCTION static size_t copy_to_buffer(void *context, const void *bytes, size_t count)
{
    read_buffer *const buffer = context;
    const size_t taken = count < buffer->room ? count : buffer->room;
    if (taken != 0) {
        ALLOT_MEMCPY(buffer->next, bytes, taken);
        buffer->next += taken;
        buffer->room -= taken;
    }
    return taken;
}

ALLOT_FUNCTION size_t allot_recorder_read(allot_recorder *recorder, void *buffer, size_t capacity)
{
    read_buffer rest = {.next = buffer, .room = capacity};
    (void)send_chunks(recorder, copy_to_buffer, &rest, true);
    return capacity - rest.room;
}
