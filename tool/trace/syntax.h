/// The grammar of one event of a text trace.
#ifndef ALLOT_TOOL_TRACE_SYNTAX_H
#define ALLOT_TOOL_TRACE_SYNTAX_H

#include "trace/builder.h"
#include "trace/field.h"

#define TRACE_EVENT_FORMS "`a ID SIZE`, `r ID SIZE` or `f ID`"

/// An event as a line has it. What a null ID means is still to be worked out.
typedef struct text_event {
    trace_record record;
    field site_name;     ///< Empty unless the site is text instead of an address.
    bool id_is_null;     ///< `(nil)` or `NULL`, for record.origin.id.
    bool old_id_is_null; ///< The same for record.old_id.
} text_event;

typedef enum trace_syntax {
    TRACE_WELL_FORMED,
    TRACE_UNFINISHED, ///< `error` is filled in, but more text could have made an event of it.
    TRACE_MALFORMED,  ///< `error` is filled in.
} trace_syntax;

/// Whether `f` is `a`, `r` or `f`.
static inline bool is_event_letter(field f)
{
    const char letter = lower_case(f.text[0]);
    return f.length == 1 && (letter == 'a' || letter == 'r' || letter == 'f');
}

/// Whether the first field of `text` is one of those.
static inline bool trace_starts_with_letter(const char *text)
{
    return is_event_letter(field_take(&text));
}

/// Parses the rest of line number `line`, from the event's letter at `text`.
trace_syntax trace_parse_event(const char *text, uint32_t line, text_event *event,
                               trace_error *error);

#endif
