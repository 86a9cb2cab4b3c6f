#include "plan/demand.h"

#include "base/array.h"

#include <stdlib.h>

enum {
    MAX_STEPS = ALLOT_SLAB_MAX_SLOT_BYTES / 8,
    HOT_SIZES = 24,
    MAX_SAMPLES = 16384,
    MOMENTS_IN_A_TRACE = 128,
    NO_BAND = DEMAND_MAX_BANDS,
};

typedef struct live_block {
    uint32_t heap_bytes;
    uint32_t band;
} live_block;

/// What is live at a point of a trace.
typedef struct tally {
    uint32_t all_bytes;
    uint32_t blocks[NO_BAND + 1];
    uint32_t bytes[NO_BAND + 1];
} tally;

typedef struct survey {
    demand *summary;
    engine_target target;
    /// By slot size, in steps. Those at 0 are the requests that no pool can serve.
    uint64_t requests[MAX_STEPS + 1];
    uint8_t band_of[MAX_STEPS + 1];
    uint64_t requests_left; ///< Of those that a pool could serve.
    uint64_t random;
} survey;

/// The slot for a request, in steps, or 0 if it needs the heap.
static uint32_t steps_for(const survey *self, const trace_log *trace, size_t event)
{
    const uint32_t bytes = trace->events[event].bytes;
    if (bytes > ALLOT_SLAB_MAX_SLOT_BYTES ||
        trace_detail_of(trace, event).alignment > self->target.alignment) {
        return 0;
    }
    return bytes == 0 ? 1 : (bytes - 1) / self->summary->step_bytes + 1;
}

static void mark_hot_sizes(const survey *self, bool *ends_band)
{
    for (size_t marked = 0; marked < HOT_SIZES; marked++) {
        size_t hottest = 0;
        for (size_t steps = 1; steps <= MAX_STEPS; steps++) {
            const uint64_t most = hottest == 0 ? 0 : self->requests[hottest];
            hottest = !ends_band[steps] && self->requests[steps] > most ? steps : hottest;
        }
        ends_band[hottest] = true;
    }
}

/// Marks the largest size in each interval: of one step up to 8, and then a quarter wider each.
static void mark_intervals(const survey *self, bool *ends_band)
{
    for (size_t low = 0, high = 1; low < MAX_STEPS; low = high, high += high < 8 ? 1 : high / 4) {
        size_t steps = high < MAX_STEPS ? high : MAX_STEPS;
        while (steps > low && self->requests[steps] == 0) {
            steps--;
        }
        ends_band[steps] |= steps > low;
    }
}

static void cut_bands(survey *self)
{
    bool ends_band[MAX_STEPS + 1] = {false};
    mark_hot_sizes(self, ends_band);
    mark_intervals(self, ends_band);

    demand *const summary = self->summary;
    self->band_of[0] = NO_BAND;
    bool has_request = false;
    for (uint32_t steps = 1; steps <= MAX_STEPS && summary->band_count < DEMAND_MAX_BANDS;
         steps++) {
        self->band_of[steps] = (uint8_t)summary->band_count;
        if (!has_request) {
            summary->floor_bytes[summary->band_count] = (steps - 1) * summary->step_bytes;
        }
        has_request = (has_request || self->requests[steps] != 0) && !ends_band[steps];
        if (ends_band[steps]) {
            summary->slot_bytes[summary->band_count++] = steps * summary->step_bytes;
        }
    }
}

static band_sums summed(const uint32_t *each)
{
    band_sums sums = {{0}};
    for (size_t band = 0; band < DEMAND_MAX_BANDS; band++) {
        sums.below[band + 1] = sums.below[band] + each[band];
    }
    return sums;
}

/// Picks each request with the same chance, so that as many are picked as there is room for.
static void consider_sample(survey *self, uint32_t band, const tally *live)
{
    demand *const summary = self->summary;
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    if (((self->random >> 32) * self->requests_left-- >> 32) <
        MAX_SAMPLES - summary->sample_count) {
        summary->samples[summary->sample_count++] = (demand_sample){band, summed(live->blocks)};
    }
}

static void take_event(survey *self, const trace_log *trace, size_t index, live_block *block,
                       tally *live)
{
    const trace_event event = trace->events[index];
    if (event.kind != TRACE_ALLOC) {
        live->all_bytes -= block->heap_bytes;
        live->blocks[block->band]--;
        live->bytes[block->band] -= block->heap_bytes;
    }
    if (event.kind == TRACE_FREE) {
        return;
    }
    const uint32_t odd_bits = self->summary->step_bytes - 1;
    *block = (live_block){
        (event.bytes + ENGINE_HEAP_HEADER_BYTES + self->summary->guard_bytes + odd_bits) &
            ~odd_bits,
        self->band_of[steps_for(self, trace, index)]};
    live->all_bytes += block->heap_bytes;
    live->blocks[block->band]++;
    live->bytes[block->band] += block->heap_bytes;
    if (block->band != NO_BAND) {
        consider_sample(self, block->band, live);
    }
}

static void follow_trace(survey *self, const trace_log *trace)
{
    live_block *const blocks = array_of_zeros(trace->slot_count, sizeof *blocks);
    const size_t stretch = trace->event_count / MOMENTS_IN_A_TRACE + 1;
    tally live = {0};
    for (size_t first = 0; first < trace->event_count; first += stretch) {
        tally fullest = live;
        for (size_t i = first; i < first + stretch && i < trace->event_count; i++) {
            take_event(self, trace, i, &blocks[trace->events[i].slot], &live);
            if (live.all_bytes > fullest.all_bytes) {
                fullest = live;
            }
        }
        self->summary->moments[self->summary->moment_count++] =
            (demand_moment){fullest.all_bytes, summed(fullest.blocks), summed(fullest.bytes)};
    }
    free(blocks);
}

demand demand_measure(trace_group traces, engine_target target)
{
    demand summary = {
        .step_bytes = engine_step_bytes(target),
        .guard_bytes = engine_guard_bytes(target),
        .samples = array_of_zeros(MAX_SAMPLES, sizeof *summary.samples),
        .moments = array_of_zeros(traces.count * MOMENTS_IN_A_TRACE, sizeof *summary.moments),
    };
    survey self = {.summary = &summary, .target = target};
    uint64_t requests = 0;
    for (const trace_log *trace = traces.each; trace != traces.each + traces.count; trace++) {
        for (size_t i = 0; i < trace->event_count; i++) {
            const bool is_request = trace->events[i].kind != TRACE_FREE;
            self.requests[steps_for(&self, trace, i)] += is_request;
            requests += is_request;
        }
    }
    cut_bands(&self);
    self.requests_left = requests - self.requests[0];
    const uint64_t samples = self.requests_left < MAX_SAMPLES ? self.requests_left : MAX_SAMPLES;
    summary.sample_share =
        samples == 0 ? 0 : (double)self.requests_left / (double)requests / (double)samples;

    for (size_t i = 0; i < traces.count; i++) {
        follow_trace(&self, &traces.each[i]);
    }
    return summary;
}

void demand_release(demand *summary)
{
    free(summary->samples);
    free(summary->moments);
}
