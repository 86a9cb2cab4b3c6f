#include "trace/recording_events.h"

#include "base/bits.h"

typedef struct decoder {
    const uint32_t *next;
    const uint32_t *end;
    bool is_sound;
    uint64_t address; ///< Of the last long event.
    uint64_t site;
    uint32_t time;
} decoder;

static uint32_t take_word(decoder *from)
{
    if (from->next == from->end) {
        from->is_sound = false;
        return 0;
    }
    return *from->next++;
}

static uint32_t word_if(decoder *from, uint32_t flag, uint64_t otherwise)
{
    return flag != 0 ? take_word(from) : (uint32_t)otherwise;
}

static uint64_t joined(uint32_t low, uint64_t high)
{
    return high << 32 | low;
}

static void decode_long(decoder *from, uint32_t head, recorded_event *event)
{
    const uint32_t amount = head >> EVENT_AMOUNT_SHIFT;
    const uint32_t address = take_word(from);
    const uint32_t site = take_word(from);
    from->time = word_if(from, head & EVENT_HAS_TIME, from->time);
    const uint32_t bytes = word_if(from, head & LONG_HAS_BYTES, amount);
    event->bytes = joined(bytes, word_if(from, head & LONG_HAS_BYTES_HIGH, 0));
    from->address =
        joined(address, word_if(from, head & LONG_HAS_ADDRESS_HIGH, from->address >> 32));
    from->site = joined(site, word_if(from, head & LONG_HAS_SITE_HIGH, from->site >> 32));
    const uint32_t old_high = word_if(from, head & LONG_HAS_OLD_HIGH, from->address >> 32);
    event->age = word_if(from, head & LONG_HAS_AGE, 0);
    event->kind = (recorded_kind)(head >> LONG_KIND_SHIFT & EVENT_KIND_MASK);
    if (event->kind == RECORDED_REALLOC) {
        event->old_address = joined(take_word(from), old_high);
    }
    const uint32_t code = (head & LONG_HAS_BYTES) != 0 ? amount : 0;
    from->is_sound = from->is_sound && event->kind != RECORDED_LONG && code <= 65;
    event->alignment_code = (uint8_t)code;
    event->address = from->address;
    event->site = from->site;
}

static uint64_t near(uint64_t base, uint32_t offset)
{
    return joined((uint32_t)base + offset - SHORT_REACH, base >> 32);
}

static uint64_t short_address(const decoder *from, uint32_t word)
{
    return near(from->address, (word & low_bits(SHORT_ADDRESS_BITS)) * 4U);
}

static void decode_short(decoder *from, uint32_t head, recorded_event *event)
{
    const uint32_t second = take_word(from);
    const uint32_t amount = second >> EVENT_AMOUNT_SHIFT;
    event->address = short_address(from, second);
    event->site = near(from->site, head >> SHORT_SITE_SHIFT);
    event->bytes = event->kind == RECORDED_FREE ? 0 : amount;
    from->time += event->kind == RECORDED_FREE ? amount : 0;
    if (event->kind == RECORDED_REALLOC) {
        const uint32_t third = take_word(from);
        event->old_address = short_address(from, third);
        from->time += third >> EVENT_AMOUNT_SHIFT;
    }
    from->time = word_if(from, head & EVENT_HAS_TIME, from->time);
}

bool recording_decode(const uint32_t *chunk, recorded_events *events)
{
    const uint32_t *body = chunk + CHUNK_BODY;
    decoder from = {.next = body, .end = body + chunk_body_words(chunk), .is_sound = true};
    for (events->count = 0; from.is_sound && from.end - from.next >= 2; events->count++) {
        const uint32_t head = take_word(&from);
        recorded_event *event = &events->each[events->count];
        *event = (recorded_event){.kind = (recorded_kind)(head & EVENT_KIND_MASK),
                                  .owner = (uint8_t)(head >> EVENT_OWNER_SHIFT)};
        if (event->kind == RECORDED_LONG) {
            decode_long(&from, head, event);
        } else if (events->count != 0) {
            decode_short(&from, head, event);
        } else {
            return false;
        }
        event->time = from.time;
    }
    return from.is_sound && from.next == from.end;
}
