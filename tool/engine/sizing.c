#include "engine/sizing.h"

#include "base/array.h"

typedef struct search {
    replayer *runner;
    trace_group traces;
    const allocator_setup *setup;
    replay_result *results; ///< May be NULL.
    size_t deciding_trace;  ///< The last that was refused.
} search;

static size_t at_most(size_t bytes, size_t limit)
{
    return bytes < limit ? bytes : limit;
}

/// Sizes are multiples of this.
static size_t step_of(const search *self)
{
    return engine_step_bytes(self->setup->target);
}

static size_t round_down(const search *self, size_t bytes)
{
    return at_most(bytes - bytes % step_of(self), self->setup->kind->max_bytes);
}

/// The trace that was refused last goes first, as it is the likeliest to be refused again.
static bool serves_all(search *self, size_t bytes)
{
    for (size_t i = 0; i < self->traces.count; i++) {
        const size_t index = (self->deciding_trace + i) % self->traces.count;
        if (replayer_run(self->runner, &self->traces.each[index], self->setup, bytes,
                         self->results ? &self->results[index] : NULL) != REPLAY_SERVED) {
            self->deciding_trace = index;
            return false;
        }
    }
    return true;
}

/// A size that serves counts only if this holds too.
static bool serves_a_little_more(search *self, size_t bytes)
{
    const size_t more = round_down(self, bytes + bytes / 100);
    return more == bytes || serves_all(self, more);
}

bool sizing_is_enough(replayer *runner, trace_group traces, const allocator_setup *setup,
                      size_t heap_bytes)
{
    search self = {runner, traces, setup, .deciding_trace = 0};
    const size_t bytes = round_down(&self, heap_bytes);
    return bytes >= setup->kind->min_bytes && serves_all(&self, bytes) &&
           serves_a_little_more(&self, bytes);
}

static size_t highest_peak(trace_group traces)
{
    size_t highest = 0;
    for (size_t i = 1; i < traces.count; i++) {
        if (traces.each[i].peak_live_bytes > traces.each[highest].peak_live_bytes) {
            highest = i;
        }
    }
    return highest;
}

uint64_t group_peak_bytes(trace_group traces)
{
    return traces.each[highest_peak(traces)].peak_live_bytes;
}

/// A size that is too small, or just below the least that the allocator takes.
static size_t lower_bound(const search *self)
{
    const uint64_t peak_bytes = group_peak_bytes(self->traces);
    const size_t unpooled = peak_bytes - at_most(allocator_pool_bytes(self->setup), peak_bytes);
    const size_t least = self->setup->kind->min_bytes;
    return round_down(self, unpooled < least ? least - 1 : unpooled);
}

enum {
    /// More halvings than any interval needs.
    MOST_CANDIDATES = 64,
    /// From here on, replays take long enough for a guess to be worth making.
    LONG_TRACE_EVENTS = 100000,
};

static size_t precision_at(const search *self, size_t bytes)
{
    return step_of(self) + bytes / 1000;
}

typedef struct reach {
    size_t heap_bytes;
    size_t bytes; ///< To the end of the highest block so far, pools aside.
} reach;

static void note_reach(const replay_placement *placement, void *context)
{
    reach *const seen = context;
    const size_t end = placement->offset + placement->usable_bytes;
    if (end > seen->bytes && placement->offset < seen->heap_bytes) {
        seen->bytes = end;
    }
}

static bool is_long(trace_group traces)
{
    size_t events = 0;
    for (size_t i = 0; i < traces.count; i++) {
        events += traces.each[i].event_count;
    }
    return events >= LONG_TRACE_EVENTS;
}

/// As serves_all. Every allocator fills its memory from the start, so the answer is seldom far from
/// where the blocks end. On long traces that becomes `*guess`, which is otherwise 0.
static bool serves_and_guess(search *self, size_t bytes, size_t *guess)
{
    replayer *const runner = self->runner;
    reach seen = {.heap_bytes = bytes};
    const bool observes = runner->observe == NULL && is_long(self->traces);
    if (observes) {
        runner->observe = note_reach;
        runner->context = &seen;
    }
    const bool serves = serves_all(self, bytes);
    if (observes) {
        runner->observe = NULL;
        runner->context = NULL;
    }
    *guess = round_down(self, seen.bytes + (observes ? precision_at(self, seen.bytes) / 2 : 0));
    return serves;
}

/// Bisects between a size that does not count and one that serves. Whether a size that serves also
/// counts is asked only if none below it does, which saves half of the replays that run to the end.
/// Returns 0 if not even `high` counts.
///
/// It first tries `guess`, and sizes ever further from that, while they lie between the two.
static size_t bisect(search *self, size_t low, size_t high, size_t guess)
{
    size_t candidates[MOST_CANDIDATES] = {high};
    size_t stride = round_down(self, precision_at(self, guess));
    for (size_t count = 1; count != 0;) {
        high = candidates[count - 1];
        if (high - low <= precision_at(self, high)) {
            if (serves_a_little_more(self, high)) {
                return high;
            }
            low = candidates[--count];
            continue;
        }
        const bool is_guessing = low < guess && guess < high;
        const size_t middle = is_guessing ? guess : round_down(self, (low + high) / 2);
        const bool serves = serves_all(self, middle);
        if (serves) {
            candidates[count++] = middle;
        } else {
            low = middle;
        }
        guess = !is_guessing ? 0 : serves ? guess - at_most(stride, guess) : guess + stride;
        stride *= is_guessing ? 4 : 1;
    }
    return 0;
}

sizing sizing_smallest(replayer *runner, trace_group traces, const allocator_setup *setup)
{
    search self = {runner, traces, setup, .deciding_trace = highest_peak(traces)};
    size_t low = lower_bound(&self);
    for (size_t high = round_down(&self, low + low / 2 + 8192);;
         high = round_down(&self, 2 * high)) {
        size_t guess = 0;
        const size_t smallest =
            serves_and_guess(&self, high, &guess) ? bisect(&self, low, high, guess) : 0;
        if (smallest != 0) {
            return (sizing){REPLAY_SERVED, smallest, self.deciding_trace};
        }
        if (high == setup->kind->max_bytes) {
            return (sizing){REPLAY_REFUSED, high, self.deciding_trace};
        }
        low = high;
    }
}

/// Up to a number that someone would type, by at most a sixteenth in all but the tiniest heaps.
static size_t round_up_nicely(size_t bytes)
{
    return ALLOT_ROUND_UP(bytes, bytes < 16384 ? 64U : 1024U);
}

static size_t find_roomier(replayer *runner, trace_group traces, const allocator_setup *setup,
                           sizing smallest, uint32_t percent, replay_result *results)
{
    search self = {runner, traces, setup, results, smallest.deciding_trace};
    const size_t most = setup->kind->max_bytes;
    const size_t margin =
        ((smallest.heap_bytes + allocator_pool_bytes(setup)) * percent + 99) / 100;
    size_t bytes = percent == 0 ? smallest.heap_bytes
                                : at_most(round_up_nicely(smallest.heap_bytes + margin), most);
    while (!serves_all(&self, bytes)) {
        bytes = bytes == most ? smallest.heap_bytes
                              : at_most(round_up_nicely(bytes + bytes / 100), most);
    }
    return bytes;
}

size_advice sizing_advise(replayer *runner, trace_group traces, const allocator_setup *setup,
                          sizing smallest, uint32_t margin_percent)
{
    size_advice advice = {.smallest = smallest,
                          .results = array_of_zeros(traces.count, sizeof *advice.results)};
    if (smallest.status == REPLAY_SERVED) {
        advice.recommended_bytes =
            find_roomier(runner, traces, setup, smallest, margin_percent, advice.results);
    } else {
        const size_t index = smallest.deciding_trace;
        advice.smallest.status = replayer_run(runner, &traces.each[index], setup,
                                              smallest.heap_bytes, &advice.results[index]);
    }
    return advice;
}
