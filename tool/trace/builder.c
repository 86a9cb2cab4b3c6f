#include "trace/builder.h"

#include "trace/error.h"

#include <inttypes.h>
#include <stdlib.h>

/// Gives `items` room for `capacity`. If that fails, leaves them as they are and clears `ok`.
static void *resized(void *items, size_t capacity, size_t item_bytes, bool *ok)
{
    void *larger = realloc(items, capacity * item_bytes);
    *ok = *ok && larger != NULL;
    return larger == NULL ? items : larger;
}

/// As `resized`, for an array that stays NULL until it is first needed.
static void *resized_if_used(void *items, size_t capacity, size_t item_bytes, bool *ok)
{
    return items == NULL ? NULL : resized(items, capacity, item_bytes, ok);
}

static bool grow(trace_builder *builder)
{
    trace_log *trace = &builder->trace;
    const size_t count = builder->capacity == 0 ? 4096 : 2 * builder->capacity;
    bool ok = true;
    builder->vacant_slots = resized(builder->vacant_slots, count, sizeof(uint32_t), &ok);
    trace->events = resized(trace->events, count, sizeof *trace->events, &ok);
    trace->origins = resized(trace->origins, count, sizeof *trace->origins, &ok);
    trace->sites = resized_if_used(trace->sites, count, sizeof *trace->sites, &ok);
    trace->times = resized_if_used(trace->times, count, sizeof *trace->times, &ok);
    trace->alignments = resized_if_used(trace->alignments, count, sizeof *trace->alignments, &ok);
    trace->owners = resized_if_used(trace->owners, count, sizeof *trace->owners, &ok);
    builder->capacity = ok ? count : builder->capacity;
    return ok;
}

/// Stores `value` as the next event's in the array `column`, which its first non-zero value makes.
/// Is false if memory ran out.
#define STORE(builder, column, value)                                                              \
    ((column) == NULL &&                                                                           \
             ((value) == 0 || ((column) = calloc((builder)->capacity, sizeof(value))) == NULL)     \
         ? (value) == 0                                                                            \
         : ((column)[(builder)->trace.event_count] = (value), true))

/// Appends `event`, which the live bytes count already, with the origin and detail of `record`.
static bool append(trace_builder *builder, trace_event event, const trace_record *record,
                   trace_error *error)
{
    trace_log *trace = &builder->trace;
    if (trace->event_count == builder->max_events) {
        return TRACE_FAIL(error, record->origin.line, "more than the limit of %u events",
                          (unsigned)builder->max_events);
    }
    if ((trace->event_count == builder->capacity && !grow(builder)) ||
        !STORE(builder, trace->sites, record->detail.site) ||
        !STORE(builder, trace->times, record->detail.time) ||
        !STORE(builder, trace->alignments, record->detail.alignment) ||
        !STORE(builder, trace->owners, record->detail.owner)) {
        return trace_fail_for_memory(record->origin.line, error);
    }
    trace->events[trace->event_count] = event;
    trace->origins[trace->event_count] = record->origin;
    if (builder->live_bytes > trace->peak_live_bytes) {
        trace->peak_live_bytes = builder->live_bytes;
        trace->peak_event = trace->event_count;
    }
    trace->event_count++;
    return true;
}

static bool append_alloc(trace_builder *builder, const trace_record *record, trace_error *error)
{
    const uint32_t slot = builder->vacant_count == 0
                              ? (uint32_t)builder->trace.slot_count++
                              : builder->vacant_slots[--builder->vacant_count];
    builder->live_bytes += record->bytes;
    const trace_event event = {TRACE_ALLOC, slot & 0x3fffffffU, record->bytes};
    return append(builder, event, record, error);
}

/// Reallocates the block that the event `last` left live.
static bool append_realloc(trace_builder *builder, size_t last, const trace_record *record,
                           trace_error *error)
{
    const trace_event before = builder->trace.events[last];
    builder->live_bytes = builder->live_bytes - before.bytes + record->bytes;
    return append(builder, (trace_event){TRACE_REALLOC, before.slot, record->bytes}, record, error);
}

/// Frees the block that the event `last` left live.
static bool append_free(trace_builder *builder, size_t last, const trace_record *record,
                        trace_error *error)
{
    const trace_event before = builder->trace.events[last];
    builder->live_bytes -= before.bytes;
    builder->vacant_slots[builder->vacant_count++] = before.slot;
    return append(builder, (trace_event){TRACE_FREE, before.slot, before.bytes}, record, error);
}

/// Frees that block, though the file has no such call. `line` is what showed that it is gone.
static bool append_implied_free(trace_builder *builder, size_t last, uint32_t line,
                                trace_error *error)
{
    trace_record implied = {.origin = builder->trace.origins[last]};
    implied.origin.line = line;
    implied.detail.time = trace_detail_of(&builder->trace, builder->trace.event_count - 1).time;
    return append_free(builder, last, &implied, error);
}

/// `record` gives a new block the ID of the one that the event `last` left live.
static bool displace(trace_builder *builder, size_t last, const trace_record *record,
                     trace_error *error)
{
    const trace_log *trace = &builder->trace;
    const uint32_t line = record->origin.line;
    if (!builder->may_miss_frees) {
        return TRACE_FAIL(error, line, "%s ID %s, which is still live from %s %" PRIu32,
                          record->kind == TRACE_ALLOC ? "alloc of" : "realloc to",
                          trace_format_id(&record->origin).text, trace_line_noun(trace),
                          trace->origins[last].line);
    }
    trace_builder_note(builder, TRACE_MISSED_FREES, 1, line);
    return append_implied_free(builder, last, line, error);
}

/// Gives the record's ID to the block of the next event.
static bool claim_id(trace_builder *builder, const trace_record *record, trace_error *error)
{
    id_entry *block = id_map_find(&builder->live, record->origin.id);
    if (block == NULL) {
        return trace_fail_for_memory(record->origin.line, error);
    }
    if (!block->live) {
        id_map_insert(&builder->live, block, record->origin.id);
    } else if (!displace(builder, block->index, record, error)) {
        return false;
    }
    block->index = (uint32_t)builder->trace.event_count;
    return true;
}

static bool add_alloc(trace_builder *builder, const trace_record *record, trace_error *error)
{
    return claim_id(builder, record, error) && append_alloc(builder, record, error);
}

static bool add_free_or_realloc(trace_builder *builder, const trace_record *record,
                                trace_error *error)
{
    const bool is_free = record->kind == TRACE_FREE;
    id_entry *block =
        id_map_find(&builder->live, record->moved ? record->old_id : record->origin.id);
    if (block == NULL) {
        return trace_fail_for_memory(record->origin.line, error);
    }
    if (!block->live && builder->is_script) {
        return TRACE_FAIL(error, record->origin.line,
                          "%s of ID %s, which was never allocated or is already freed",
                          is_free ? "free" : "realloc", trace_format_id(&record->origin).text);
    }
    if (!block->live) {
        trace_builder_note(builder, is_free ? TRACE_UNKNOWN_FREES : TRACE_UNKNOWN_REALLOCS, 1,
                           record->origin.line);
        return is_free || add_alloc(builder, record, error);
    }
    const size_t last = block->index;
    id_map_remove(&builder->live, block);
    if (is_free) {
        return append_free(builder, last, record, error);
    }
    return claim_id(builder, record, error) && append_realloc(builder, last, record, error);
}

bool trace_builder_add(trace_builder *builder, const trace_record *record, trace_error *error)
{
    if (record->origin.failed_on_target && record->bytes >= TRACE_HOPELESS_BYTES) {
        trace_builder_note(builder, TRACE_HOPELESS_REQUESTS, 1, record->origin.line);
        return true;
    }
    if (record->origin.failed_on_target) {
        const size_t alloc = builder->trace.event_count;
        trace_builder_note(builder, TRACE_FAILED_REQUESTS, 1, record->origin.line);
        return append_alloc(builder, record, error) &&
               append_implied_free(builder, alloc, record->origin.line, error);
    }
    return record->kind == TRACE_ALLOC ? add_alloc(builder, record, error)
                                       : add_free_or_realloc(builder, record, error);
}

void trace_builder_note(trace_builder *builder, trace_caveat_kind kind, uint64_t count,
                        uint32_t line)
{
    trace_caveat *caveat = &builder->trace.caveats[kind];
    if (caveat->count == 0) {
        caveat->first_line = line;
    }
    builder->may_miss_frees |= kind == TRACE_LOST_EVENTS || kind == TRACE_DAMAGED_BYTES;
    // JSON's integers are signed.
    caveat->count = count > INT64_MAX - caveat->count ? INT64_MAX : caveat->count + count;
}

bool trace_builder_restart(trace_builder *builder, uint32_t line, trace_error *error)
{
    if (builder->trace.event_count == 0) {
        return true;
    }
    trace_builder_note(builder, TRACE_RESTARTS, 1, line);
    for (size_t i = 0; i < builder->live.capacity; i++) {
        const id_entry *block = &builder->live.entries[i];
        if (block->live && !append_implied_free(builder, block->index, line, error)) {
            return false;
        }
    }
    id_map_release(&builder->live);
    return true;
}

trace_log trace_builder_finish(trace_builder *builder)
{
    free(builder->vacant_slots);
    id_map_release(&builder->named_sites);
    id_map_release(&builder->live);
    return builder->trace;
}
