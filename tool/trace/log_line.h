/// Finds the event in a line of a log, behind timestamps and tags, and tells it from chatter.
#ifndef ALLOT_TOOL_TRACE_LOG_LINE_H
#define ALLOT_TOOL_TRACE_LOG_LINE_H

#include "trace/field.h"

/// A place in a line where an event may start. Begin with only `line` set.
typedef struct log_place {
    const char *line;
    const char *text;
    bool has_prefix; ///< Something other than separators comes before `text`.
    /// The plain word that leads up to it, as in `mem a 1 8` or `got a 404`. Empty if there is
    /// none since the last thing that ends a prefix, such as a colon or a bracket.
    field word;
    field label; ///< The `volts:` that a bare number would belong to.
} log_place;

/// Moves to the next place. False at the end of the line, or at a comment.
bool log_place_advance(log_place *place);

/// Whether `text` was meant as an event, well formed or not. `has_prefix` is whether anything comes
/// before it on its line.
bool log_resembles_event(const char *text, bool has_prefix);

/// The N of Zephyr's "--- N messages dropped ---", or 0.
uint64_t log_dropped_messages(const char *line);

/// Whether the line is what Zephyr or an ESP32 prints as it starts.
bool log_is_boot_banner(const char *line);

#endif
