#include "trace/recording_run.h"

#include "trace/error.h"
#include "trace/recording_events.h"

#include <inttypes.h>

/// The clock is read before the lock is taken, so it may seem to step back by this much.
#define CLOCK_MAX_STEP_BACK (1U << 28)

static void note(recording_run *run, trace_caveat_kind kind, uint64_t count)
{
    if (count != 0) {
        trace_builder_note(run->builder, kind, count, run->records + 1);
    }
}

void recording_run_skip(recording_run *run, uint8_t byte)
{
    run->skipped.bytes++;
    run->skipped.line_feeds += byte == '\n';
    // Every chunk has both, and a console's text has neither.
    run->skipped.is_binary = run->skipped.is_binary || byte == 0 || byte == CHUNK_FIRST_BYTE;
}

static void account_for_skipped(recording_run *run)
{
    const recording_skipped skipped = run->skipped;
    if (skipped.is_binary) {
        note(run, TRACE_DAMAGED_BYTES, skipped.bytes);
    } else if (skipped.bytes != 0) {
        note(run, TRACE_CHATTER_LINES, skipped.line_feeds != 0 ? skipped.line_feeds : 1);
    }
    run->skipped = (recording_skipped){0};
}

static void forget_displaced(recording_run *run, displaced_block *block)
{
    if (block->address != 0) {
        trace_builder_note(run->builder, TRACE_MISSED_FREES, 1, block->record);
        block->address = 0;
    }
}

/// Of the displaced blocks that are remembered, the place of the oldest.
static uint64_t first_displaced(const recording_run *run)
{
    return run->displaced_count > RECORDING_DISPLACED_BLOCKS
               ? run->displaced_count - RECORDING_DISPLACED_BLOCKS
               : 0;
}

static void forget_all_displaced(recording_run *run)
{
    for (uint64_t i = first_displaced(run); i < run->displaced_count; i++) {
        forget_displaced(run, &run->displaced[i % RECORDING_DISPLACED_BLOCKS]);
    }
    run->displaced_count = 0;
}

/// Frees the block, if any, that has the address which `record` is about to take. Either its free
/// went unrecorded, or a realloc has moved it and has yet to say so.
static bool displace(recording_run *run, const trace_record *record)
{
    const id_entry *live = id_map_find(&run->builder->live, record->origin.id);
    if (live == NULL || !live->live) {
        return true;
    }
    displaced_block *block = &run->displaced[run->displaced_count++ % RECORDING_DISPLACED_BLOCKS];
    forget_displaced(run, block);
    *block = (displaced_block){record->origin.id, run->number, run->records};
    const trace_record implied = {
        .kind = TRACE_FREE, .origin = record->origin, .detail.time = record->detail.time};
    return trace_builder_add(run->builder, &implied, run->error);
}

/// Whether the block of the realloc `event` was displaced while that ran.
static bool claim_displaced(recording_run *run, const recorded_event *event)
{
    displaced_block *earliest = NULL;
    for (uint64_t i = run->displaced_count; i > first_displaced(run); i--) {
        displaced_block *block = &run->displaced[(i - 1) % RECORDING_DISPLACED_BLOCKS];
        if (run->number - block->number > event->age) {
            break;
        }
        earliest = block->address == event->old_address ? block : earliest;
    }
    if (earliest != NULL) {
        earliest->address = 0;
    }
    return earliest != NULL;
}

static uint64_t unwrapped_time(recording_run *run, uint32_t clock)
{
    const uint32_t step = clock - run->clock;
    if (!run->has_time || step <= 0U - CLOCK_MAX_STEP_BACK) {
        run->time += step;
        run->clock = clock;
        run->has_time = run->has_time || clock != 0; // Events have 0 until a clock is set.
    }
    return run->time;
}

static bool add_event(recording_run *run, const recorded_event *event)
{
    const bool has_failed = event->address == 0 && event->kind != RECORDED_FREE;
    const uint32_t code = event->alignment_code < 32 ? event->alignment_code : 32;
    trace_record record = {
        .kind = event->kind == RECORDED_FREE ? TRACE_FREE : TRACE_ALLOC,
        .bytes = event->bytes < UINT32_MAX ? (uint32_t)event->bytes : UINT32_MAX,
        .origin = {.id = event->address,
                   .line = ++run->records,
                   .id_is_hex = true,
                   .failed_on_target = has_failed},
        .detail = {.site = event->site,
                   .time = unwrapped_time(run, event->time),
                   .alignment = code == 0 ? 0 : 1U << (code - 1),
                   .owner = event->owner},
    };
    if (has_failed || event->kind == RECORDED_FREE) {
        return trace_builder_add(run->builder, &record, run->error);
    }
    if (event->bytes > UINT32_MAX) {
        return TRACE_FAIL(run->error, run->records,
                          "a block of %" PRIu64 " bytes is larger than the limit of 4 GiB",
                          event->bytes);
    }
    if (event->kind == RECORDED_REALLOC && !claim_displaced(run, event)) {
        record.kind = TRACE_REALLOC;
        record.moved = true;
        record.old_id = event->old_address;
    }
    const bool stays = record.moved && record.old_id == event->address;
    return (stays || displace(run, &record)) &&
           trace_builder_add(run->builder, &record, run->error);
}

static uint64_t wide_at(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

/// A later release may add types, and words to the end of these.
static void add_fact(recording_run *run, uint32_t type, const uint32_t *words, uint32_t count)
{
    trace_target *target = &run->builder->trace.target;
    if (type == FACT_BUILD && count >= 1) {
        target->pointer_bytes = words[0] & 0xFFU;
        target->alignment = words[0] >> 8 & 0xFFU;
        target->check_level = words[0] >> 16 & 0xFFU;
        target->has_check_level = true;
    } else if (type == FACT_CLOCK && count >= 1) {
        target->ticks_per_second = words[0];
    } else if (type == FACT_HEAP && count >= 4) {
        target->heap_address = wide_at(words);
        target->heap_bytes = wide_at(words + 2);
    } else if (type == FACT_MODULE && count >= 2 && !run->has_program) {
        target->load_address = wide_at(words);
        run->has_program = true;
    }
}

static void add_facts(recording_run *run, const uint32_t *chunk)
{
    const uint32_t *body = chunk + CHUNK_BODY;
    const uint32_t words = chunk_body_words(chunk);
    for (uint32_t at = 0; at < words && body[at] >> 16 < words - at; at += 1 + (body[at] >> 16)) {
        add_fact(run, body[at] & 0xFFFFU, body + at + 1, body[at] >> 16);
    }
}

/// Goes on at the event `number`: further on after a loss, further back if the target began again.
static bool go_to(recording_run *run, uint32_t number)
{
    const bool has_restarted =
        run->has_chunk && (number - run->number > INT32_MAX || (number == 0 && run->number != 0));
    if (has_restarted) {
        forget_all_displaced(run);
        run->number = 0;
        run->has_program = false;
        run->has_time = false;
        run->clock = 0;
    }
    note(run, TRACE_LOST_EVENTS, number - run->number);
    run->number = number;
    run->has_chunk = true;
    return !has_restarted || trace_builder_restart(run->builder, run->records + 1, run->error);
}

bool recording_run_add(recording_run *run, const uint32_t *chunk)
{
    const uint32_t version = chunk[CHUNK_SHAPE] & 0xFFU;
    const uint32_t kind = chunk[CHUNK_SHAPE] >> 8 & 0xFFU;
    if (version != RECORDING_VERSION) {
        return TRACE_FAIL(run->error, 0,
                          "a recording of version %" PRIu32 ", and this allot reads up to %d: "
                          "use a newer release",
                          version, RECORDING_VERSION);
    }
    account_for_skipped(run);
    recorded_events events;
    events.count = 0;
    if (kind == CHUNK_OF_EVENTS && !recording_decode(chunk, &events)) {
        note(run, TRACE_DAMAGED_BYTES, chunk_bytes(chunk));
        return true;
    }
    const bool is_repeated = run->has_chunk && chunk[CHUNK_CHECK] == run->last_check &&
                             chunk[CHUNK_NUMBER] + events.count == run->number;
    if (is_repeated) {
        return true;
    }
    run->last_check = chunk[CHUNK_CHECK];
    if (!go_to(run, chunk[CHUNK_NUMBER])) {
        return false;
    }
    if (kind == CHUNK_OF_FACTS) {
        add_facts(run, chunk);
    }
    for (uint32_t i = 0; i < events.count; i++) {
        id_map_prefetch(&run->builder->live, events.each[i].address);
    }
    for (uint32_t i = 0; i < events.count; i++, run->number++) {
        if (!add_event(run, &events.each[i])) {
            return false;
        }
    }
    return true;
}

void recording_run_finish(recording_run *run)
{
    note(run, TRACE_CUT_SHORT, run->skipped.is_binary ? 1 : 0);
    account_for_skipped(run);
    forget_all_displaced(run);
}
