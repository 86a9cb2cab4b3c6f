#include "trace/syntax.h"

#include "trace/error.h"

typedef struct parser {
    const char *next; ///< The start of a field, or the end of the line.
    text_event *event;
    trace_error *error;
    unsigned names_seen; ///< A bit for each of `named_fields`.
    bool is_unfinished;
} parser;

static bool reject(parser *p, const char *what, field f, const char *problem)
{
    const uint32_t line = p->event->record.origin.line;
    if (f.text[f.length] == '\0' && (f.length == 0 || field_is(f, "0x"))) {
        p->is_unfinished = true;
    }
    if (f.length == 0) {
        return TRACE_FAIL(p->error, line, "the %s is missing; expected " TRACE_EVENT_FORMS, what);
    }
    return TRACE_FAIL(p->error, line, "%s `%s` %s", what, trace_quote(f.text, f.length).text,
                      problem);
}

static inline bool parse_number(parser *p, const char *what, field f, uint64_t *number)
{
    const char *problem = field_to_number(f, number);
    return problem == NULL || reject(p, what, f, problem);
}

static bool parse_kind(parser *p, field f)
{
    if (!is_event_letter(f)) {
        return reject(p, "event", f,
                      "is unknown; expected " TRACE_EVENT_FORMS ", or # for a comment");
    }
    const char letter = lower_case(f.text[0]);
    const trace_kind resize_or_free = letter == 'r' ? TRACE_REALLOC : TRACE_FREE;
    p->event->record.kind = letter == 'a' ? TRACE_ALLOC : resize_or_free;
    return true;
}

static inline bool parse_id(parser *p, field f)
{
    trace_origin *origin = &p->event->record.origin;
    p->event->id_is_null = !is_digit(f.text[0]) && (field_is(f, "(nil)") || field_is(f, "null"));
    origin->id_is_hex = field_is_hex(f);
    origin->id = 0;
    return p->event->id_is_null || parse_number(p, "ID", f, &origin->id);
}

static bool parse_size(parser *p, field f)
{
    uint64_t value = 0;
    if (!parse_number(p, "size", f, &value)) {
        return false;
    }
    p->event->record.bytes = (uint32_t)value;
    return value <= UINT32_MAX || reject(p, "size", f, "is more than a 32-bit target can ask for");
}

static bool parse_alignment(parser *p, field f)
{
    uint64_t value = 0;
    if (!parse_number(p, "alignment", f, &value)) {
        return false;
    }
    if (p->event->record.kind != TRACE_ALLOC) {
        return reject(p, "alignment", f, "is out of place: only `a` takes align=");
    }
    p->event->record.detail.alignment = (uint32_t)value;
    return (value != 0 && value <= UINT32_MAX && (value & (value - 1)) == 0) ||
           reject(p, "alignment", f, "is not a power of two of 32 bits");
}

static bool parse_site(parser *p, field f)
{
    if (f.length == 0 || is_digit(f.text[0])) {
        return parse_number(p, "site", f, &p->event->record.detail.site);
    }
    p->event->site_name = f;
    return true;
}

static bool parse_owner(parser *p, field f)
{
    uint64_t value = 0;
    if (!parse_number(p, "owner", f, &value)) {
        return false;
    }
    p->event->record.detail.owner = (uint8_t)value;
    return value <= UINT8_MAX || reject(p, "owner", f, "is more than 255");
}

static bool parse_time(parser *p, field f)
{
    return parse_number(p, "time", f, &p->event->record.detail.time);
}

static bool parse_new_id(parser *p, field f)
{
    text_event *event = p->event;
    if (event->record.kind != TRACE_REALLOC) {
        return reject(p, "ID", f, "is out of place: only `r` takes to=");
    }
    event->record.moved = true;
    event->record.old_id = event->record.origin.id;
    event->old_id_is_null = event->id_is_null;
    return parse_id(p, f);
}

static const struct {
    const char *name;
    bool (*parse)(parser *p, field value);
} named_fields[] = {
    {"site=", parse_site}, {"align=", parse_alignment}, {"owner=", parse_owner},
    {"time=", parse_time}, {"to=", parse_new_id},
};

static bool parse_named(parser *p, field f)
{
    for (size_t i = 0; i < sizeof named_fields / sizeof named_fields[0]; i++) {
        const char *name = named_fields[i].name;
        const size_t length = strlen(name);
        if (strncasecmp(f.text, name, f.length < length ? f.length : length) != 0) {
            continue;
        }
        if (f.length < length) {
            p->is_unfinished = f.text[f.length] == '\0';
            break;
        }
        if ((p->names_seen & 1U << i) != 0) {
            return reject(p, "field", f, "is given twice");
        }
        p->names_seen |= 1U << i;
        return named_fields[i].parse(p, (field){f.text + length, f.length - length});
    }
    return reject(p, "field", f,
                  "is extra; expected " TRACE_EVENT_FORMS
                  ", then any of align=, site=, owner=, time= and to=");
}

trace_syntax trace_parse_event(const char *text, uint32_t line, text_event *event,
                               trace_error *error)
{
    *event = (text_event){.record.origin.line = line};
    parser p = {.next = text, .event = event, .error = error};
    bool parsed = parse_kind(&p, field_take(&p.next)) && parse_id(&p, field_take(&p.next)) &&
                  (event->record.kind == TRACE_FREE || parse_size(&p, field_take(&p.next)));
    while (parsed) {
        const field f = field_take_filled(&p.next);
        if (f.length == 0) {
            return TRACE_WELL_FORMED;
        }
        parsed = parse_named(&p, f);
    }
    return p.is_unfinished ? TRACE_UNFINISHED : TRACE_MALFORMED;
}
