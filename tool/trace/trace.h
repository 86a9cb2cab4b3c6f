/// Reads an allocation trace into an array that replays without look-ups. docs/traces.md has the
/// format.
#ifndef ALLOT_TOOL_TRACE_TRACE_H
#define ALLOT_TOOL_TRACE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define TRACE_MAX_LINE_BYTES 16384U
#define TRACE_MAX_EVENTS 50000000U
#define TRACE_MAX_FILE_BYTES (1U << 31)
#define TRACE_MAX_SITE_NAME_BYTES (16U << 20)

/// No heap that the tool can replay is this large.
#define TRACE_HOPELESS_BYTES (1U << 30)

/// No program has code from here on, so these sites stand for the names that a text trace gives.
#define TRACE_FIRST_NAMED_SITE (UINT64_C(1) << 63)

typedef enum trace_kind {
    TRACE_ALLOC,
    TRACE_REALLOC,
    TRACE_FREE,
} trace_kind;

/// An alloc's slot is always vacant, and the slot of a realloc or free always holds a live block.
typedef struct trace_event {
    unsigned kind : 2;  ///< A trace_kind.
    unsigned slot : 30; ///< Below slot_count. Names the block until it is freed, then is reused.
    uint32_t bytes;     ///< What is asked for, which may be 0. For a free, what the block held.
} trace_event;

/// Where an event came from. Only messages need this, so it is kept apart from the events.
typedef struct trace_origin {
    uint64_t id;   ///< The block's ID after the event: a realloc may change it.
    uint32_t line; ///< From 1. In a binary format, the number of the record.
    bool id_is_hex;
    /// A request that got NULL on the target is an alloc and, at once, a free, both with this set.
    /// So a heap fits the trace only if it would have served that request too.
    bool failed_on_target;
} trace_origin;

/// What only some traces say of an event. Each is 0 if not known.
typedef struct trace_detail {
    uint64_t site; ///< The call's return address, as the target saw it, or see trace_site_name.
    uint64_t time; ///< In the target's own ticks.
    uint32_t alignment; ///< A power of two, if the request named one.
    uint8_t owner;
} trace_detail;

/// What a trace says of the program that it was taken from. Each is 0 if not known.
typedef struct trace_target {
    uint32_t pointer_bytes;
    uint32_t alignment; ///< Of a request that names none.
    bool has_check_level;
    uint32_t check_level; ///< ALLOT_CHECKS.
    uint64_t heap_address;
    uint64_t heap_bytes;
    uint64_t load_address; ///< A site less this is an address in the ELF file.
    uint64_t ticks_per_second;
    bool ids_are_addresses; ///< An origin's ID is the address that the target gave the block.
} trace_target;

/// The ways in which a trace can be less than the whole story. Each is a count of:
typedef enum trace_caveat_kind {
    TRACE_UNKNOWN_FREES,     ///< Frees of blocks that are not live. They are left out.
    TRACE_UNKNOWN_REALLOCS,  ///< Reallocs of such blocks. They become allocs.
    TRACE_LOST_EVENTS,       ///< Events that the capture says it lost.
    TRACE_DAMAGED_BYTES,     ///< Bytes skipped to find the next event.
    TRACE_MISSED_FREES,      ///< Allocs of a live ID after a loss. A free is put before each.
    TRACE_CUT_SHORT,         ///< 1 if the capture ends part of the way through.
    TRACE_RESTARTS,          ///< Times that the target began again. Each frees every block.
    TRACE_FAILED_REQUESTS,   ///< Requests that got NULL on the target.
    TRACE_HOPELESS_REQUESTS, ///< Such requests for TRACE_HOPELESS_BYTES or more. Left out.
    TRACE_CHATTER_LINES,     ///< Lines of a log that hold no event.
    TRACE_CAVEAT_KINDS,
} trace_caveat_kind;

typedef struct trace_caveat {
    uint64_t count;
    uint32_t first_line;
} trace_caveat;

typedef struct trace_log {
    const char *name;         ///< The path that trace_read was given, or "standard input".
    trace_event *events;      ///< At least one.
    trace_origin *origins;    ///< One for each event.
    size_t event_count;       ///< At most TRACE_MAX_EVENTS.
    size_t slot_count;        ///< The most blocks that are live at once.
    uint64_t peak_live_bytes; ///< The most requested bytes that are live at once.
    size_t peak_event;        ///< The index of the first event that leaves that many live.

    /// The fields of trace_detail, one for each event. Each is NULL if it would be all 0.
    uint64_t *sites;
    uint64_t *times;
    uint32_t *alignments;
    uint8_t *owners;

    char *site_names; ///< One after another, each with its NUL.
    size_t site_name_bytes;

    bool is_binary; ///< It has records, not lines.
    trace_target target;
    trace_caveat caveats[TRACE_CAVEAT_KINDS];
} trace_log;

static inline trace_detail trace_detail_of(const trace_log *trace, size_t event)
{
    const trace_detail detail = {
        .site = trace->sites == NULL ? 0 : trace->sites[event],
        .time = trace->times == NULL ? 0 : trace->times[event],
        .alignment = trace->alignments == NULL ? 0 : trace->alignments[event],
        .owner = trace->owners == NULL ? 0 : trace->owners[event],
    };
    return detail;
}

/// NULL for a site that is an address. A name may hold any bytes.
static inline const char *trace_site_name(const trace_log *trace, uint64_t site)
{
    const uint64_t offset = site - TRACE_FIRST_NAMED_SITE;
    return offset < trace->site_name_bytes ? trace->site_names + offset : NULL;
}

/// What an origin's `line` counts, for messages.
static inline const char *trace_line_noun(const trace_log *trace)
{
    return trace->is_binary ? "record" : "line";
}

typedef struct trace_error {
    const char *name; ///< As in trace_log.
    uint32_t line;    ///< From 1, or 0 if the cause is the file as a whole.
    char cause[320];  ///< Text from the file is cut short and escaped, so it is safe to print.
} trace_error;

/// Reads the file at `path`, or standard input if that is "-". `path` must outlive the results.
/// On failure returns false, fills in `error` and leaves nothing to release.
///
/// Time: linear in the file.
bool trace_read(const char *path, trace_log *trace, trace_error *error);

/// As trace_read, for calls that someone has typed: fails as soon as it meets more than
/// `max_events`, or anything that would be a caveat.
bool trace_read_script(const char *path, uint32_t max_events, trace_log *trace, trace_error *error);

void trace_release(trace_log *trace);

/// Writes "NAME:LINE: CAUSE", or "NAME: CAUSE", and a newline.
void trace_print_error(FILE *out, const trace_error *error);

typedef struct trace_id_text {
    char text[sizeof "18446744073709551615"];
} trace_id_text;

/// The ID, in the base in which the file has it.
trace_id_text trace_format_id(const trace_origin *origin);

typedef struct trace_site_text {
    char text[1024];
} trace_site_text;

/// The site's name, with bytes that are not printable ASCII escaped, or else its address in the ELF
/// file.
trace_site_text trace_format_site(const trace_log *trace, uint64_t site);

#endif
