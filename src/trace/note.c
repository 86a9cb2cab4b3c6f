// Puts events into the open page: two words if they are near the last long event, else a long one.
#include "base/bits.h"
#include "trace/ring.h"

enum {
    LONGEST_EVENT_BYTES = sizeof(void *) == 4 ? 7 * 4 : 11 * 4,
    /// An event of each form may start in a page below these offsets.
    LONG_LIMIT = ALLOT_RECORDER_PAGE_BYTES - LONGEST_EVENT_BYTES + 1,
    SHORT_LIMIT = ALLOT_RECORDER_PAGE_BYTES - 4 * 4 + 1,
};

typedef struct noted_event {
    uint32_t head; ///< Kind and owner, as a short event has them.
    uint32_t time;
    uintptr_t address;
    uintptr_t site;
    size_t bytes;
    /// Only for a realloc or an aligned request.
    const allot_recorder_realloc *call;
} noted_event;

ALLOT_INLINE noted_event event_of(recorded_kind kind, const void *block, size_t bytes,
                                  allot_site site, const allot_recorder_realloc *call)
{
    const uint32_t owner = allot_current_owner().number;
    return (noted_event){.head = (uint32_t)kind + (opaque(owner) << EVENT_OWNER_SHIFT),
                         .address = (uintptr_t)block,
                         .site = site.address,
                         .bytes = bytes,
                         .call = call};
}

/// 0 without a clock.
ALLOT_INLINE uint32_t time_now(const allot_recorder *recorder)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): state has one layout for both pointer widths
    allot_recorder_clock *const clock = (allot_recorder_clock *)narrow(recorder->clock);
    return clock != NULL ? clock() : 0U;
}

ALLOT_INLINE void count_dropped(allot_recorder *recorder, uint32_t events)
{
    const uint32_t sum = recorder->dropped + events;
    recorder->dropped = sum < events ? UINT32_MAX : sum;
}

/// Turns to the next page, if that is free or may be given up.
ALLOT_INLINE bool find_page(allot_recorder *recorder)
{
    const uint32_t next = page_after(recorder, recorder->open);
    if (ALLOT_UNLIKELY(next == recorder->oldest)) {
        const bool is_chosen = recorder->chunk == next;
        if (recorder->keep_latest == 0 ||
            (is_chosen && (recorder->is_sending != 0 || recorder->sent_bytes != 0))) {
            return false;
        }
        if (is_chosen) {
            recorder->chunk = 0; // The wire has taken none of it, and perhaps never will.
        }
        const uint32_t oldest = page_after(recorder, next);
        *(volatile uint32_t *)&recorder->oldest = oldest;
        const allot_word *const given_up = recorder_words(recorder, next);
        count_dropped(recorder, recorder_words(recorder, oldest)[CHUNK_NUMBER] -
                                    given_up[CHUNK_NUMBER] - given_up[PAGE_DROPPED_AFTER]);
    }
    turn_page(recorder, next);
    return true;
}

ALLOT_INLINE uint32_t alignment_code(size_t alignment)
{
    if (alignment <= 1U) {
        return (uint32_t)alignment;
    }
    const wide_value mask = widen(alignment - 1U);
    return mask.high != 0 ? 65U - leading_zeros(mask.high) : 33U - leading_zeros(mask.low);
}

typedef struct long_event {
    uint32_t head;
    volatile allot_word *next;
} long_event;

ALLOT_INLINE void add_word_if(long_event *out, bool is_needed, uint32_t flag, uint32_t word)
{
    if (ALLOT_UNLIKELY(is_needed)) {
        out->head |= flag;
        *out->next++ = word;
    }
}

/// The high half that a reader assumes for the next long event.
ALLOT_INLINE uint32_t assumed_high(const allot_recorder *recorder, wide_value base)
{
    return sizeof(void *) == 4 || recorder->short_limit == 0 ? 0U : base.high;
}

ALLOT_INLINE void set_base(wide_value *base, wide_value place)
{
    base->low = place.low - SHORT_REACH;
    if (sizeof(void *) > 4) {
        base->high = place.high;
    }
}

/// How far `place` lies above `base`. Out of all reach if the high halves differ.
ALLOT_INLINE uint32_t distance_from(const wide_value *base, uintptr_t place)
{
    return sizeof(void *) == 4 || widen(place).high == base->high ? (uint32_t)place - base->low
                                                                  : UINT32_MAX;
}

ALLOT_INLINE void put_long(allot_recorder *recorder, const noted_event *event)
{
    const wide_value address = widen(event->address);
    const wide_value site = widen(event->site);
    const wide_value bytes = widen(event->bytes);
    const uint32_t kind = event->head & EVENT_KIND_MASK;
    const size_t alignment = event->call != NULL ? event->call->alignment : 0U;
    volatile allot_word *const first = recorder_words(recorder, recorder->cursor);
    long_event out = {.head = event->head - kind + (kind << LONG_KIND_SHIFT), .next = first + 3};
    first[1] = address.low;
    first[2] = site.low;
    add_word_if(&out, event->time != recorder->time, EVENT_HAS_TIME, event->time);

    const bool has_bytes = (alignment | bytes.low >> EVENT_AMOUNT_BITS) != 0;
    out.head |= (has_bytes ? alignment_code(alignment) : bytes.low) << EVENT_AMOUNT_SHIFT;
    add_word_if(&out, has_bytes, LONG_HAS_BYTES, bytes.low);
    add_word_if(&out, bytes.high != 0, LONG_HAS_BYTES_HIGH, bytes.high);
    add_word_if(&out, address.high != assumed_high(recorder, recorder->address_base),
                LONG_HAS_ADDRESS_HIGH, address.high);
    add_word_if(&out, site.high != assumed_high(recorder, recorder->site_base), LONG_HAS_SITE_HIGH,
                site.high);
    if (event->call != NULL && event->call->old_block != 0) {
        const wide_value old = widen(event->call->old_block);
        const uint32_t age = recorder->events - event->call->began.events;
        add_word_if(&out, old.high != address.high, LONG_HAS_OLD_HIGH, old.high);
        add_word_if(&out, age != 0, LONG_HAS_AGE, age);
        *out.next++ = old.low;
    }
    first[0] = out.head;

    recorder->cursor = (uint32_t)((uintptr_t)out.next - (uintptr_t)recorder);
    recorder->short_limit = recorder->open + SHORT_LIMIT;
    recorder->time = event->time;
    set_base(&recorder->address_base, address);
    set_base(&recorder->site_base, site);
}

/// Takes over the lock, and leaves it.
ALLOT_STEP void note_long(allot_recorder *recorder, const noted_event *event, allot_lock_key key)
{
    const bool is_full = recorder->cursor - recorder->open >= LONG_LIMIT;
    if (ALLOT_LIKELY(!is_full || find_page(recorder))) {
        put_long(recorder, event);
    } else {
        count_dropped(recorder, 1);
        recorder_words(recorder, recorder->open)[PAGE_DROPPED_AFTER]++;
        recorder->short_limit = 1; // A page's events are consecutive, so no later one may join.
    }
    recorder->events++;
    allot_lock_leave(&recorder->lock, key);
    if (is_full && narrow(recorder->write) != 0) {
        allot_recorder_send_closed(recorder);
    }
}

/// For an alloc or a free, whose short form should not have to save the registers for this.
ALLOT_APART void note_long_apart(allot_recorder *recorder, const noted_event *event,
                                 allot_lock_key key)
{
    noted_event plain = *event;
    plain.call = NULL; // As it was, but now the compiler knows.
    note_long(recorder, &plain, key);
}

/// In units of 4 bytes, and rotated, so that an address between those is out of reach.
ALLOT_INLINE uint32_t short_address(const allot_recorder *recorder, uintptr_t address)
{
    return rotate_right(distance_from(&recorder->address_base, address), 2);
}

ALLOT_STEP void note_at(allot_recorder *recorder, recorded_kind kind, noted_event event,
                        bool is_timed)
{
    const allot_lock_key key = allot_lock_enter(&recorder->lock);
    const uint32_t cursor = recorder->cursor;
    const uint32_t site = distance_from(&recorder->site_base, event.site);
    const uint32_t address = short_address(recorder, event.address);
    size_t excess =
        site >> SHORT_SITE_BITS | address >> SHORT_ADDRESS_BITS | event.bytes >> EVENT_AMOUNT_BITS;
    uint32_t old = 0;
    if (kind == RECORDED_REALLOC) {
        old = short_address(recorder, event.call->old_block);
        excess |= old >> SHORT_ADDRESS_BITS | event.call->alignment |
                  (event.call->began.events ^ recorder->events);
    }
    if (ALLOT_UNLIKELY(excess != 0 || cursor >= recorder->short_limit)) {
        const noted_event copy = event; // Only this path pays for putting it in memory.
        if (kind == RECORDED_REALLOC || ALLOT_FOR_SIZE) {
            note_long(recorder, &copy, key);
        } else {
            note_long_apart(recorder, &copy, key);
        }
        return;
    }

    volatile allot_word *const first = recorder_words(recorder, cursor);
    uint32_t head = event.head + (site << SHORT_SITE_SHIFT);
    uint32_t words = kind == RECORDED_REALLOC ? 3 : 2;
    uint32_t elapsed = 0;
    if (is_timed) {
        elapsed = event.time - recorder->time;
        recorder->time = event.time;
    }
    const bool has_room_for_time =
        (kind == RECORDED_ALLOC ? elapsed : elapsed >> EVENT_AMOUNT_BITS) == 0;
    if (!has_room_for_time) {
        head += EVENT_HAS_TIME;
        first[words++] = event.time;
    }
    first[0] = head;
    first[1] = address | (kind == RECORDED_FREE ? elapsed : (uint32_t)event.bytes)
                             << EVENT_AMOUNT_SHIFT;
    if (kind == RECORDED_REALLOC) {
        first[2] = old | elapsed << EVENT_AMOUNT_SHIFT;
    }
    recorder->cursor = cursor + words * 4U;
    recorder->events++;
    allot_lock_leave(&recorder->lock, key);
}

ALLOT_STEP void note(allot_recorder *recorder, recorded_kind kind, noted_event event)
{
    if (!ALLOT_FOR_SIZE && narrow(recorder->clock) == 0) {
        note_at(recorder, kind, event, false);
        return;
    }
    event.time = time_now(recorder);
    note_at(recorder, kind, event, true);
}

ALLOT_FUNCTION void allot_recorder_note_alloc(allot_recorder *recorder, const void *block,
                                              size_t bytes, allot_site site)
{
    note(recorder, RECORDED_ALLOC, event_of(RECORDED_ALLOC, block, bytes, site, NULL));
}

ALLOT_FUNCTION void allot_recorder_note_aligned_alloc(allot_recorder *recorder, const void *block,
                                                      size_t alignment, size_t bytes,
                                                      allot_site site)
{
    if (alignment == 0) {
        allot_recorder_note_alloc(recorder, block, bytes, site);
        return;
    }
    const allot_recorder_realloc call = {.alignment = alignment};
    noted_event event = event_of(RECORDED_ALLOC, block, bytes, site, &call);
    event.time = time_now(recorder);
    note_long(recorder, &event, allot_lock_enter(&recorder->lock));
}

ALLOT_FUNCTION void allot_recorder_note_free(allot_recorder *recorder, const void *block,
                                             allot_site site)
{
    if (ALLOT_LIKELY(block != NULL)) {
        note(recorder, RECORDED_FREE, event_of(RECORDED_FREE, block, 0, site, NULL));
    }
}

/// Any count from between the block's own event and the realloc will do, so no lock is needed.
ALLOT_PEEKING uint32_t peek_at_events(const allot_recorder *recorder)
{
    return recorder->events;
}

ALLOT_FUNCTION allot_recorder_moment allot_recorder_now(const allot_recorder *recorder)
{
    return (allot_recorder_moment){peek_at_events(recorder)};
}

ALLOT_FUNCTION void allot_recorder_note_realloc(allot_recorder *recorder,
                                                const allot_recorder_realloc *call,
                                                const void *block)
{
    if (ALLOT_UNLIKELY(call->old_block == 0)) {
        allot_recorder_note_aligned_alloc(recorder, block, call->alignment, call->bytes,
                                          call->site);
        return;
    }
    note(recorder, RECORDED_REALLOC,
         event_of(RECORDED_REALLOC, block, call->bytes, call->site, call));
}
