/// Makes a trace_log of events as a file gives them, whatever its format: turns IDs into slots,
/// mends and counts what an incomplete capture explains, and refuses what nothing explains.
#ifndef ALLOT_TOOL_TRACE_BUILDER_H
#define ALLOT_TOOL_TRACE_BUILDER_H

#include "trace/id_map.h"
#include "trace/trace.h"

/// One call. For a request that got NULL, set origin.failed_on_target: its IDs are not looked at.
typedef struct trace_record {
    trace_kind kind;
    uint32_t bytes; ///< 0 for a free.
    trace_origin origin;
    trace_detail detail;
    bool moved; ///< A realloc that takes the block from `old_id` to origin.id, which may be equal.
    uint64_t old_id;
} trace_record;

/// Starts as all zero, but for its limit. A reader sets trace.target and trace.is_binary itself.
typedef struct trace_builder {
    trace_log trace;
    uint32_t max_events; ///< At most TRACE_MAX_EVENTS.
    bool is_script;      ///< Not a capture, so nothing explains a free of a block that is not live.
    size_t capacity;     ///< Of each of the trace's arrays, and of the vacant slots.
    uint32_t *vacant_slots; ///< A stack.
    size_t vacant_count;
    id_map live;
    uint64_t live_bytes;
    bool may_miss_frees; ///< An alloc of a live ID is then no error. Noting a loss sets this.
    id_map named_sites;  ///< From the hash of a name to its offset.
} trace_builder;

/// Adds up to two events.
bool trace_builder_add(trace_builder *builder, const trace_record *record, trace_error *error);

/// Sets the record's site to the one that stands for `name`.
bool trace_builder_name_site(trace_builder *builder, const char *name, size_t length,
                             trace_record *record, trace_error *error);

/// Counts a caveat that only the reader can see: lost events, damaged bytes, a cut or chatter.
void trace_builder_note(trace_builder *builder, trace_caveat_kind kind, uint64_t count,
                        uint32_t line);

/// The target began again at `line`: frees every live block. Does nothing before the first event.
bool trace_builder_restart(trace_builder *builder, uint32_t line, trace_error *error);

/// Releases what only the building needed. The caller owns the result.
trace_log trace_builder_finish(trace_builder *builder);

#endif
