#include "engine/replay.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    /// Between looks at the progress.
    STRETCH_EVENTS = 16384,
    /// With more blocks than this, waiting for memory takes most of the time, so it is prefetched.
    CACHED_BLOCKS = 30000,
    PREFETCHED_STRETCH_EVENTS = 64,
    /// More than a list heap's state at any alignment.
    LEAD_BYTES = 256,
    /// The host's address agrees with the target's at least modulo this: a bitmap's largest unit.
    LEAST_MODULUS = 4096,
};

typedef struct session {
    const replayer *owner;
    const allocator_setup *setup;
    engine_memory memory;
    opened_allocator allocator;
    engine_run run;
    size_t next; ///< The first event that has not been served.
} session;

/// An arena keeps no sizes: a block reaches to the next multiple of the alignment.
static size_t usable_bytes_of(const session *now, held_block block)
{
    const allocator_setup *const setup = now->setup;
    if (!setup->kind->ignores_free) {
        return allot_usable_size(now->allocator.calls, held_address(now->allocator.calls, block));
    }
    return allocator_is_guarded(setup)
               ? ALLOT_ROUND_UP(block.bytes, engine_step_bytes(setup->target))
               : ALLOT_ROUND_UP(block.bytes == 0 ? 1 : block.bytes, setup->target.alignment);
}

static void show_block(const session *now, size_t event)
{
    const held_block block = now->run.blocks[now->run.trace->events[event].slot];
    if (block.distance != 0) {
        const replay_placement placement = {
            .event = event,
            .offset = (size_t)((unsigned char *)held_address(now->allocator.calls, block) -
                               now->memory.start),
            .usable_bytes = usable_bytes_of(now, block),
        };
        now->owner->observe(&placement, now->owner->context);
    }
}

/// As the allocator's `run`, one event at a time.
static size_t run_observed(session *now, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const bool is_free = now->run.trace->events[i].kind == TRACE_FREE;
        if (is_free) {
            show_block(now, i);
        }
        if (now->allocator.run(now->allocator.calls, &now->run, i, i + 1) == i) {
            return i;
        }
        if (!is_free) {
            show_block(now, i);
        }
    }
    return end;
}

/// Fetches what the events up to `stop` will free, and the slots of as many events after them.
/// Inline, or GCC drops the call as one without effect.
__attribute__((always_inline)) static inline void prefetch(const session *now, size_t stop)
{
    const trace_log *const trace = now->run.trace;
    const unsigned char *const handle = (const unsigned char *)now->allocator.calls.self;
    for (size_t i = now->next; i < stop; i++) {
        const held_block block = now->run.blocks[trace->events[i].slot];
        __builtin_prefetch(handle + block.distance - ENGINE_HEAP_HEADER_BYTES);
        __builtin_prefetch(handle + block.distance + (block.distance != 0 ? block.bytes + 4 : 0));
        if (i + PREFETCHED_STRETCH_EVENTS < trace->event_count) {
            __builtin_prefetch(&now->run.blocks[trace->events[i + PREFETCHED_STRETCH_EVENTS].slot]);
        }
    }
}

static replay_status run_until(session *now, size_t end)
{
    const replayer *const owner = now->owner;
    const bool is_vast = now->run.trace->slot_count > CACHED_BLOCKS;
    const size_t stretch = is_vast ? PREFETCHED_STRETCH_EVENTS : STRETCH_EVENTS;
    while (now->next < end) {
        const size_t stop = end - now->next < stretch ? end : now->next + stretch;
        if (is_vast) {
            prefetch(now, stop);
        }
        now->next = owner->observe != NULL
                        ? run_observed(now, now->next, stop)
                        : now->allocator.run(now->allocator.calls, &now->run, now->next, stop);
        if (now->next < stop) {
            return REPLAY_REFUSED;
        }
        if (owner->progress != NULL) {
            owner->progress(now->setup->kind, now->memory.bytes,
                            (double)stop / (double)now->run.trace->event_count);
        }
    }
    return REPLAY_SERVED;
}

static bool count_hole(const allot_block *block, void *context)
{
    replay_snapshot *snapshot = context;
    if (block->used) {
        return true;
    }
    // Merged, the holes would need only the first one's header.
    snapshot->merged_hole_bytes += snapshot->holes == 0 ? block->usable_bytes : block->total_bytes;
    snapshot->holes++;
    if (block->usable_bytes > snapshot->largest_hole_bytes) {
        snapshot->largest_hole_bytes = block->usable_bytes;
    }
    return true;
}

/// A pool's free blocks are all alike and never merge, so the first tells all.
static bool count_pool_holes(const allot_block *block, void *context)
{
    replay_snapshot *snapshot = context;
    if (!block->used) {
        snapshot->holes = snapshot->free_bytes / block->total_bytes;
        snapshot->merged_hole_bytes = snapshot->largest_hole_bytes = block->usable_bytes;
    }
    return block->used;
}

static replay_snapshot take_snapshot(const session *now)
{
    const allot_allocator holes = now->allocator.holes;
    const allot_stats stats = allot_stats_of(now->allocator.calls);
    replay_snapshot snapshot = {
        .used_bytes = stats.used_bytes,
        .free_bytes = stats.free_bytes,
        .free_slot_bytes = stats.free_bytes - allot_stats_of(holes).free_bytes,
    };
    for (size_t slot = 0; slot < now->run.trace->slot_count; slot++) {
        const held_block block = now->run.blocks[slot];
        if (block.distance != 0) {
            snapshot.live_blocks++;
            snapshot.live_bytes += block.bytes;
            snapshot.usable_bytes +=
                now->owner->sums_usable_bytes ? usable_bytes_of(now, block) : 0;
        }
    }
    const bool has_largest = now->allocator.largest_request != NULL;
    snapshot.largest_request_bytes = has_largest ? now->allocator.largest_request(holes) : 0;
    now->allocator.walk_holes(holes, now->setup->kind == &pool_kind ? count_pool_holes : count_hole,
                              &snapshot);
    if (!has_largest) {
        snapshot.largest_request_bytes = snapshot.largest_hole_bytes;
    }

    // An arena's hole begins with the next block's padding, and the heap's slivers serve no
    // request.
    if (snapshot.holes == 1) {
        snapshot.merged_hole_bytes = snapshot.largest_request_bytes;
    }
    if (snapshot.holes == 1 || snapshot.largest_request_bytes == 0) {
        snapshot.largest_hole_bytes = snapshot.largest_request_bytes;
    }
    return snapshot;
}

static replay_verdict diagnose(const session *now, const replay_snapshot *snapshot)
{
    const uint32_t requested_bytes = now->run.trace->events[now->next].bytes;
    const size_t wanted_bytes = requested_bytes == 0 ? 1 : requested_bytes;
    if (wanted_bytes > snapshot->merged_hole_bytes + snapshot->free_slot_bytes) {
        return REPLAY_EXHAUSTED;
    }
    if (wanted_bytes <= snapshot->largest_hole_bytes) {
        return trace_detail_of(now->run.trace, now->next).alignment > now->setup->target.alignment
                   ? REPLAY_UNALIGNED
                   : REPLAY_PASSED_OVER;
    }
    return wanted_bytes > snapshot->merged_hole_bytes ||
                   snapshot->free_slot_bytes > snapshot->merged_hole_bytes
               ? REPLAY_STRANDED
               : REPLAY_FRAGMENTED;
}

/// The session's allocator may refuse its memory.
static session begin(replayer *owner, const trace_log *trace, const allocator_setup *setup,
                     engine_memory memory)
{
    memset(owner->blocks, 0, trace->slot_count * sizeof *owner->blocks);
    return (session){
        .owner = owner,
        .setup = setup,
        .memory = memory,
        .allocator = allocator_build(setup)->open(setup, memory),
        .run = {.trace = trace, .blocks = owner->blocks, .index = &owner->index},
    };
}

/// Replays the trace again up to its peak, unobserved, in the memory of a session that is over.
static replay_snapshot revisit_peak(const session *past)
{
    replayer quiet = *past->owner; // Only a list heap would grow its index, and that has no guards.
    quiet.observe = NULL;
    session again = begin(&quiet, past->run.trace, past->setup, past->memory);
    run_until(&again, past->run.trace->peak_event + 1);
    return take_snapshot(&again);
}

/// `result` comes as it would be for an allocator with nothing free.
static replay_status run_and_describe(session *now, replay_result *result)
{
    const trace_log *const trace = now->run.trace;
    const size_t room_bytes = allot_stats_of(now->allocator.calls).free_bytes;
    // A snapshot empties the quarantine, so with guards no event may follow one.
    const bool may_pause = !allocator_is_guarded(now->setup);

    // The reader has found the peak already, so no event pays for watching for it.
    replay_status status = run_until(now, trace->peak_event + 1);
    if (status == REPLAY_SERVED && may_pause) {
        result->snapshot = take_snapshot(now);
    }
    status = status == REPLAY_SERVED ? run_until(now, trace->event_count) : status;

    result->overhead_bytes -= room_bytes;
    result->lowest_free_bytes = allot_stats_of(now->allocator.calls).lowest_free_bytes;
    result->peak_used_bytes = room_bytes - result->lowest_free_bytes;
    result->refused_zeros = now->run.refused_zeros;
    result->longest_search = now->run.longest_search;
    if (status == REPLAY_SERVED) {
        result->verdict = REPLAY_FITS;
        result->event = trace->peak_event;
        result->snapshot = may_pause ? result->snapshot : revisit_peak(now);
    } else {
        result->event = now->next;
        result->snapshot = take_snapshot(now);
        result->verdict = diagnose(now, &result->snapshot);
    }
    return status;
}

/// What was there need not be kept, so it is freed first.
static void reserve(replayer *self, size_t memory_bytes, size_t block_count)
{
    if (memory_bytes > self->memory_bytes) {
        free(self->memory);
        self->memory = array_resize(NULL, memory_bytes, 1);
        self->memory_bytes = memory_bytes;
    }
    if (block_count > self->block_count) {
        free(self->blocks);
        self->blocks = array_resize(NULL, block_count, sizeof *self->blocks);
        self->block_count = block_count;
    }
}

uint64_t replay_address(const trace_log *trace, const allocator_setup *setup)
{
    return setup->address != 0 ? setup->address : trace->target.heap_address;
}

replay_status replayer_run(replayer *self, const trace_log *trace, const allocator_setup *setup,
                           size_t heap_bytes, replay_result *result)
{
    const size_t alignment = largest_alignment(trace);
    const size_t modulus = MAX(alignment, LEAST_MODULUS);
    const size_t pool_bytes = allocator_pool_bytes(setup);
    reserve(self, LEAD_BYTES + modulus + heap_bytes + ENGINE_MAX_ALIGNMENT + pool_bytes,
            trace->slot_count);
    unsigned char *const lowest = self->memory + LEAD_BYTES;
    const size_t shift = (replay_address(trace, setup) - (uintptr_t)lowest) % modulus;
    session now = begin(self, trace, setup, (engine_memory){lowest + shift, heap_bytes});

    if (result != NULL) {
        *result = (replay_result){
            .kind = setup->kind,
            .target = setup->target,
            .verdict = REPLAY_EXHAUSTED,
            .heap_bytes = heap_bytes,
            .pool_bytes = pool_bytes,
            .overhead_bytes = heap_bytes + pool_bytes,
        };
    }
    if (now.allocator.calls.self == NULL) {
        return REPLAY_REFUSED;
    }
    return result != NULL ? run_and_describe(&now, result) : run_until(&now, trace->event_count);
}

void replayer_release(replayer *self)
{
    free(self->memory);
    free(self->blocks);
    hole_index_release(&self->index);
    *self = (replayer){0};
}

double replay_fragmentation(const replay_snapshot *snapshot)
{
    const size_t free_bytes = snapshot->merged_hole_bytes + snapshot->free_slot_bytes;
    return free_bytes == 0 ? 0 : 1 - (double)snapshot->largest_request_bytes / (double)free_bytes;
}
