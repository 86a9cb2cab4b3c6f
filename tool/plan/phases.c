#include "plan/phases.h"

#include "base/array.h"

#include <stdlib.h>

/// An alloc or realloc. They are numbered in order.
typedef struct request {
    uint32_t event;
    bool is_live;
    bool is_in_last_run; ///< It was freed by the run of frees that is under way.
} request;

typedef struct finder {
    const trace_log *trace;
    uint32_t alignment;
    request *requests;
    size_t request_count;
    size_t unclaimed; ///< The first request after the last phase.
} finder;

/// Looks back from a run of `frees` that ends at `last_event`, for the longest phase that it ends.
/// Blocks that were freed before the run may lie in the arena too, but count against the phase.
static arena_phase look_back(const finder *self, size_t frees, size_t last_event)
{
    arena_phase best = {.blocks = 0};
    arena_phase phase = {.last_event = last_event};
    size_t freed = 0;
    for (size_t seen = 1; seen <= self->request_count - self->unclaimed && 3 * seen <= 4 * frees;
         seen++) {
        const request *const asked = &self->requests[self->request_count - seen];
        const uint32_t bytes = self->trace->events[asked->event].bytes;
        phase.first_event = asked->event;
        phase.other_blocks += asked->is_live;
        phase.blocks += !asked->is_live;
        phase.bytes += asked->is_live ? 0 : ALLOT_ROUND_UP(bytes + (bytes == 0), self->alignment);
        freed += asked->is_in_last_run;
        if (asked->is_in_last_run && freed >= PHASE_LEAST_BLOCKS && 4 * freed >= 3 * seen) {
            best = phase;
        }
    }
    return best;
}

/// Takes the run of frees from `first`, and returns the event after it.
static size_t take_frees(finder *self, const uint32_t *holders, size_t first,
                         phase_summary *summary)
{
    const trace_event *const events = self->trace->events;
    size_t end = first;
    for (; end < self->trace->event_count && events[end].kind == TRACE_FREE; end++) {
        request *const asked = &self->requests[holders[events[end].slot]];
        *asked = (request){asked->event, .is_in_last_run = true};
    }
    const arena_phase phase = look_back(self, end - first, end - 1);
    if (phase.blocks != 0) {
        self->unclaimed = self->request_count;
        summary->count++;
        summary->blocks += phase.blocks;
        summary->largest = phase.bytes > summary->largest.bytes ? phase : summary->largest;
    }
    for (size_t i = first; i < end; i++) {
        self->requests[holders[events[i].slot]].is_in_last_run = false;
    }
    return end;
}

phase_summary phases_find(const trace_log *trace, engine_target target)
{
    finder self = {trace, target.alignment,
                   .requests = array_of_zeros(trace->event_count, sizeof *self.requests)};
    // For each of the trace's slots, the number of the request that filled it.
    uint32_t *const holders = array_of_zeros(trace->slot_count, sizeof *holders);
    phase_summary summary = {.count = 0};
    for (size_t i = 0; i < trace->event_count;) {
        const trace_event event = trace->events[i];
        if (event.kind == TRACE_FREE) {
            i = take_frees(&self, holders, i, &summary);
            continue;
        }
        if (event.kind == TRACE_REALLOC) {
            self.requests[holders[event.slot]].is_live = false;
        }
        holders[event.slot] = (uint32_t)self.request_count;
        self.requests[self.request_count++] = (request){(uint32_t)i++, .is_live = true};
    }
    summary.requests = self.request_count;
    free(holders);
    free(self.requests);
    return summary;
}
