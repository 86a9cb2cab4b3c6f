#include "html/picture.h"

#include "html/map.h"
#include "html/occupancy.h"
#include "report/json.h"

#include <stdlib.h>

typedef struct placed_block {
    size_t offset;
    uint32_t bytes; ///< With padding. 0 while the slot is vacant.
    uint32_t event; ///< Its latest alloc or realloc.
} placed_block;

/// Watches a replay.
typedef struct painter {
    const html_timeline *timeline;
    const replay_result *result;
    uint64_t address;
    html_sites *sites; ///< NULL if no map is wanted, or once it is made.
    json_t *picture;
    size_t next_moment;
    size_t state_bytes; ///< The start of the memory that is taken for the allocator's own.
    placed_block *blocks;
    occupancy *memory;
} painter;

/// Marks the blocks, which are in their slots' order, that nothing frees from event `first` on.
static void mark_never_freed(html_block *blocks, const trace_log *trace, size_t first)
{
    for (size_t slot = 0; slot < trace->slot_count; slot++) {
        blocks[slot].state = HTML_BLOCK_NEVER_FREED;
    }
    for (size_t i = first; i < trace->event_count; i++) {
        if (trace->events[i].kind == TRACE_FREE) {
            blocks[trace->events[i].slot].state = HTML_BLOCK_LIVE;
        }
    }
}

static json_t *map_of_now(const painter *self, size_t events_done)
{
    const trace_log *trace = self->timeline->trace;
    html_block *blocks = array_of_zeros(trace->slot_count, sizeof *blocks);
    mark_never_freed(blocks, trace, events_done);
    size_t count = 0;
    for (size_t slot = 0; slot < trace->slot_count; slot++) {
        const placed_block placed = self->blocks[slot];
        const trace_detail detail = trace_detail_of(trace, placed.event);
        blocks[count] = (html_block){
            .offset = placed.offset,
            .bytes = placed.bytes,
            .requested_bytes = trace->events[placed.event].bytes,
            .site = detail.site,
            .line = trace->origins[placed.event].line,
            .owner = detail.owner,
            .state = blocks[slot].state,
        };
        count += placed.bytes != 0;
    }
    json_t *map = html_map(blocks, count, HTML_MAP_MAX_BLOCKS, self->address,
                           self->memory->total_bytes, self->sites);
    free(blocks);
    return map;
}

/// Records each moment that has come once `events_done` are done.
static void catch_up(painter *self, size_t events_done)
{
    const html_timeline *timeline = self->timeline;
    for (; self->next_moment < timeline->count &&
           timeline->moments[self->next_moment].events <= events_done;
         self->next_moment++) {
        const occupancy_column column = occupancy_read(self->memory, self->state_bytes);
        append(self->picture, "columns", json_string(column.shades));
        append(self->picture, "gaps", json_integer((json_int_t)column.largest_gap_bytes));
    }
    const size_t mapped_events = html_events_before_snapshot(self->result);
    if (self->sites != NULL && mapped_events <= events_done) {
        set(self->picture, "map", map_of_now(self, mapped_events));
        self->sites = NULL;
    }
}

static void observe(const replay_placement *placement, void *context)
{
    painter *self = context;
    catch_up(self, placement->event);
    const trace_event event = self->timeline->trace->events[placement->event];
    placed_block *block = &self->blocks[event.slot];
    // What an arena has handed out stays taken, unless the last block is resized where it is.
    const bool is_given_back = !self->result->kind->ignores_free ||
                               (event.kind == TRACE_REALLOC && block->offset == placement->offset);
    if (block->bytes != 0 && is_given_back) {
        occupancy_change(self->memory, block->offset, block->bytes, -1);
    }
    *block = (placed_block){0};
    if (event.kind != TRACE_FREE) {
        *block = (placed_block){placement->offset, (uint32_t)placement->usable_bytes,
                                (uint32_t)placement->event};
        occupancy_change(self->memory, block->offset, block->bytes, 1);
        self->state_bytes = block->offset < self->state_bytes ? block->offset : self->state_bytes;
    }
}

static void paint(painter *self, replayer *runner, const allocator_setup *setup)
{
    runner->observe = observe;
    runner->context = self;
    replayer_run(runner, self->timeline->trace, setup, self->result->heap_bytes, NULL);
    runner->observe = NULL;
    runner->context = NULL;
    catch_up(self, SIZE_MAX);
}

json_t *html_picture(const html_timeline *timeline, replayer *runner, const allocator_setup *setup,
                     const replay_result *result, html_sites *sites)
{
    const size_t total_bytes =
        result->pool_bytes == 0
            ? result->heap_bytes
            : ALLOT_ROUND_UP(result->heap_bytes, ENGINE_MAX_ALIGNMENT) + result->pool_bytes;
    painter self = {
        .timeline = timeline,
        .result = result,
        // Where the target has its pools is not known.
        .address = result->pool_bytes == 0 ? replay_address(timeline->trace, setup) : 0,
        .sites = sites,
        .picture =
            json_pack("{s:I, s:[], s:[]}", "bytes", (json_int_t)total_bytes, "columns", "gaps"),
        .state_bytes = result->overhead_bytes,
        .blocks = array_of_zeros(timeline->trace->slot_count, sizeof *self.blocks),
        .memory = array_of_zeros(1, sizeof *self.memory),
    };
    self.memory->total_bytes = total_bytes;
    paint(&self, runner, setup);
    free(self.blocks);
    free(self.memory);
    return self.picture;
}
