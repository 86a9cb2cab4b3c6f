#include "trace/text.h"

#include "trace/error.h"
#include "trace/lines.h"
#include "trace/log_line.h"
#include "trace/mtrace.h"
#include "trace/syntax.h"

#include <inttypes.h>

/// A counter starts below this, and no heap does.
#define LOWEST_ADDRESS 0x100U

typedef struct text_reader {
    line_reader lines;
    mtrace_reader mtrace;
    trace_builder *builder;
    trace_error *error;
    uint32_t first_event_line; ///< 0 until there is one.
    char tag[32];              ///< The plain word before the first event, and so before each.
    bool zero_is_null;         ///< The IDs are addresses.
} text_reader;

static bool note(text_reader *reader, trace_caveat_kind kind, uint64_t count)
{
    trace_builder_note(reader->builder, kind, count, reader->lines.number);
    return true;
}

/// Turns calls that took or gave NULL into what they amount to. False for one that did nothing.
static bool resolve_nulls(const text_reader *reader, text_event *event)
{
    trace_record *record = &event->record;
    const bool is_null = event->id_is_null || (reader->zero_is_null && record->origin.id == 0);
    if (record->moved && (event->old_id_is_null || (reader->zero_is_null && record->old_id == 0))) {
        record->kind = TRACE_ALLOC;
    } else if (record->moved && is_null && record->bytes == 0) {
        record->kind = TRACE_FREE;
        record->origin.id = record->old_id;
        record->origin.id_is_hex = reader->zero_is_null;
        return true;
    }
    record->origin.failed_on_target = is_null;
    return !is_null || record->bytes != 0;
}

static bool add_event(text_reader *reader, text_event *event, field word)
{
    trace_builder *builder = reader->builder;
    trace_record *record = &event->record;
    if (builder->trace.event_count == builder->trace.caveats[TRACE_FAILED_REQUESTS].count * 2) {
        reader->zero_is_null = record->origin.id_is_hex && record->origin.id >= LOWEST_ADDRESS;
    }
    if (reader->first_event_line == 0) {
        reader->first_event_line = record->origin.line;
        snprintf(reader->tag, sizeof reader->tag, "%.*s", (int)word.length,
                 word.length == 0 ? "" : word.text);
    }
    if (!resolve_nulls(reader, event)) {
        return true;
    }
    const field name = event->site_name;
    return (name.length == 0 ||
            trace_builder_name_site(builder, name.text, name.length, record, reader->error)) &&
           trace_builder_add(builder, record, reader->error);
}

static bool is_tag(const text_reader *reader, field word)
{
    word.length = word.length < sizeof reader->tag ? word.length : sizeof reader->tag - 1;
    return word.length == 0 ? reader->tag[0] == '\0' : field_is(word, reader->tag);
}

/// An editor may leave the last line without an ending, but a log has one unless it was cut.
static bool accept_event(text_reader *reader, text_event *event, const log_place *place)
{
    const field word = place->word;
    if (reader->first_event_line != 0 && !is_tag(reader, word)) {
        const bool has_word = word.length != 0;
        const field odd = has_word ? word : (field){reader->tag, strlen(reader->tag)};
        return TRACE_FAIL(reader->error, reader->lines.number,
                          "this line or line %" PRIu32 " may be chatter that reads like an event: "
                          "only %s has `%s` in front. Remove the chatter, or end prefixes with `:`",
                          reader->first_event_line, has_word ? "this" : "that",
                          trace_quote(odd.text, odd.length).text);
    }
    if (reader->lines.is_last && place->has_prefix) {
        note(reader, TRACE_CUT_SHORT, 1);
    }
    return add_event(reader, event, word);
}

static bool read_mtrace_line(text_reader *reader, const char *text)
{
    if (reader->lines.is_last && text[0] != '=') {
        note(reader, TRACE_CUT_SHORT, 1);
        if (!mtrace_is_well_formed(text)) {
            return true;
        }
    }
    return mtrace_read_line(&reader->mtrace, text, reader->lines.number, reader->builder,
                            reader->error);
}

static bool read_chatter(text_reader *reader)
{
    const char *text = reader->lines.text;
    const uint64_t dropped = log_dropped_messages(text);
    if (dropped != 0) {
        return note(reader, TRACE_LOST_EVENTS, dropped);
    }
    note(reader, TRACE_CHATTER_LINES, 1);
    return !log_is_boot_banner(text) ||
           trace_builder_restart(reader->builder, reader->lines.number, reader->error);
}

/// Whether an event at `place` has to be well formed, since it cannot be chatter.
static bool is_meant(const text_reader *reader, const log_place *place)
{
    return reader->builder->is_script ||
           ((place->word.length == 0 || is_tag(reader, place->word)) &&
            log_resembles_event(place->text, place->has_prefix));
}

static bool read_line(text_reader *reader)
{
    log_place place = {.line = reader->lines.text};
    while (log_place_advance(&place)) {
        if (!is_letter(place.text[0]) && mtrace_recognises(&reader->mtrace, place.text)) {
            return read_mtrace_line(reader, place.text);
        }
        if (!trace_starts_with_letter(place.text) && !is_meant(reader, &place)) {
            continue;
        }
        text_event event;
        const trace_syntax syntax =
            trace_parse_event(place.text, reader->lines.number, &event, reader->error);
        if (syntax == TRACE_WELL_FORMED) {
            return accept_event(reader, &event, &place);
        }
        if (is_meant(reader, &place)) {
            const bool is_cut = syntax == TRACE_UNFINISHED && reader->lines.is_last &&
                                reader->first_event_line != 0 && !reader->builder->is_script;
            return is_cut && note(reader, TRACE_CUT_SHORT, 1);
        }
    }
    return !place.has_prefix || read_chatter(reader);
}

bool trace_read_text(trace_input *input, trace_builder *builder, trace_error *error)
{
    text_reader reader = {.lines.input = input, .builder = builder, .error = error};
    bool read = true;
    while (read && !reader.lines.is_last) {
        read = line_reader_next(&reader.lines, error);
        if (reader.lines.meets_recording) {
            return true;
        }
        read = read && read_line(&reader);
    }
    if (builder->trace.event_count == 0 && reader.lines.has_seen_nul) {
        return TRACE_FAIL(error, 0,
                          "not a trace: the file is binary, or UTF-16 with no byte order mark");
    }
    if (reader.mtrace.moving_line != 0 && builder->trace.caveats[TRACE_CUT_SHORT].count == 0) {
        trace_builder_note(builder, TRACE_CUT_SHORT, 1, reader.mtrace.moving_line);
    }
    return read;
}
