#include "html/profile.h"

#include "html/groups.h"
#include "html/histogram.h"

#include <stdlib.h>

/// Each is the index of an event plus one, and 0 while the slot is vacant.
typedef struct block_history {
    uint32_t allocated;
    uint32_t last_sized;
} block_history;

typedef struct profiler {
    const trace_log *trace;
    block_history *blocks;
    html_groupings groupings;
    html_histogram sizes;
    html_histogram lifetimes;
} profiler;

static void count_block(profiler *self, size_t event, html_measure measure)
{
    const trace_log *trace = self->trace;
    const trace_detail detail = trace_detail_of(trace, event);
    const html_member block = {trace->events[event].bytes, detail.site, detail.owner,
                               trace->origins[event].line};
    html_groupings_add(&self->groupings, measure, block);
}

static void count_live_blocks(profiler *self, html_measure measure)
{
    for (size_t slot = 0; slot < self->trace->slot_count; slot++) {
        if (self->blocks[slot].last_sized != 0) {
            count_block(self, self->blocks[slot].last_sized - 1, measure);
        }
    }
}

static void follow(profiler *self, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const trace_event event = self->trace->events[i];
        block_history *block = &self->blocks[event.slot];
        const uint32_t number = (uint32_t)i + 1;
        if (event.kind == TRACE_FREE) {
            html_histogram_add(&self->lifetimes, number - block->allocated);
            *block = (block_history){0};
            continue;
        }
        *block = (block_history){event.kind == TRACE_ALLOC ? number : block->allocated, number};
        html_histogram_add(&self->sizes, event.bytes);
        count_block(self, i, HTML_REQUESTS);
    }
}

json_t *html_profile(const trace_log *trace, size_t live_after, html_sites *sites)
{
    profiler self = {.trace = trace,
                     .blocks = array_of_zeros(trace->slot_count, sizeof *self.blocks)};
    follow(&self, 0, live_after);
    count_live_blocks(&self, HTML_LIVE);
    follow(&self, live_after, trace->event_count);
    count_live_blocks(&self, HTML_LEAKED);
    free(self.blocks);
    json_t *profile = json_pack("{s:o, s:o}", "size_classes", html_histogram_json(&self.sizes),
                                "lifetime_classes", html_histogram_json(&self.lifetimes));
    html_groupings_finish(&self.groupings, profile, sites);
    return profile;
}
