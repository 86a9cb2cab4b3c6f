#include "html/profile.h"

#include "html/groups.h"
#include "report/json.h"

#include <stdlib.h>

/// Class N holds the numbers above 2 to the N-1, up to 2 to the N.
enum {
    CLASSES = 33
};

/// Each is the index of an event plus one, and 0 while the slot is vacant.
typedef struct block_history {
    uint32_t allocated;
    uint32_t last_sized;
} block_history;

typedef struct profiler {
    const trace_log *trace;
    block_history *blocks;
    html_groups sizes;
    html_groups sites;
    html_groups owners;
    uint64_t size_classes[CLASSES];
    uint64_t lifetime_classes[CLASSES];
} profiler;

static size_t class_of(uint32_t number)
{
    return number <= 1 ? 0 : 32 - (size_t)__builtin_clz(number - 1);
}

static void count_block(profiler *self, size_t event, html_measure measure)
{
    const trace_log *trace = self->trace;
    const uint32_t bytes = trace->events[event].bytes;
    const uint32_t line = measure == HTML_LEAKED ? trace->origins[event].line : 0;
    html_groups_add(&self->sizes, bytes, measure, bytes, line);
    if (trace->sites != NULL) {
        html_groups_add(&self->sites, trace->sites[event], measure, bytes, line);
    }
    if (trace->owners != NULL) {
        html_groups_add(&self->owners, trace->owners[event], measure, bytes, line);
    }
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
            self->lifetime_classes[class_of(number - block->allocated)]++;
            *block = (block_history){0};
            continue;
        }
        *block = (block_history){event.kind == TRACE_ALLOC ? number : block->allocated, number};
        self->size_classes[class_of(event.bytes)]++;
        count_block(self, i, HTML_REQUESTS);
    }
}

static json_t *histogram(const uint64_t classes[CLASSES])
{
    json_t *counts = json_array();
    bool complete = true;
    for (size_t i = 0; i < CLASSES && complete; i++) {
        complete = json_array_append_new(counts, json_integer((json_int_t)classes[i])) == 0;
    }
    return if_complete(counts, complete);
}

json_t *html_profile(const trace_log *trace, size_t live_after, html_sites *sites)
{
    profiler self = {.trace = trace, .blocks = calloc(trace->slot_count, sizeof *self.blocks)};
    if (self.blocks == NULL) {
        return NULL;
    }
    follow(&self, 0, live_after);
    count_live_blocks(&self, HTML_LIVE);
    follow(&self, live_after, trace->event_count);
    count_live_blocks(&self, HTML_LEAKED);
    free(self.blocks);
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "size_classes", histogram(self.size_classes),
                     "lifetime_classes", histogram(self.lifetime_classes), "sizes",
                     html_groups_finish(&self.sizes, NULL), "sites",
                     html_groups_finish(&self.sites, sites), "owners",
                     html_groups_finish(&self.owners, NULL));
}
