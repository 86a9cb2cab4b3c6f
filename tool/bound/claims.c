#include "bound/claims.h"

#include "bound/bands.h"
#include "bound/limits.h"

#include <stdlib.h>

/// All 0 for no block.
typedef struct claim {
    uint32_t heap_bytes;
    slot_change slot; ///< 0 for none.
    bool is_on_heap;
} claim;

typedef struct ledger {
    engine_target target;
    uint32_t pooled_below;
    claims *found;
    uint64_t heap_bytes;
    uint64_t heap_blocks;
} ledger;

static void note_slot(ledger *self, int change)
{
    if (change != 0) {
        self->found->changes[self->found->change_count++] = (slot_change)change;
    }
}

static void claim_heap(ledger *self, uint32_t bytes, uint32_t alignment)
{
    heap_limits *const heap = &self->found->heap;
    heap->smallest = heap->blocks == 0 ? bytes : lesser_of(heap->smallest, bytes);
    heap->largest = greater_of(heap->largest, bytes);
    heap->alignment = greater_of(heap->alignment, alignment);
    self->heap_bytes += bytes;
    self->heap_blocks++;
    heap->peak_bytes = greater_of(heap->peak_bytes, self->heap_bytes);
    heap->blocks = greater_of(heap->blocks, self->heap_blocks);
}

static void give_up(ledger *self, claim old)
{
    note_slot(self, -old.slot);
    self->heap_bytes -= old.heap_bytes;
    self->heap_blocks -= old.is_on_heap ? 1 : 0;
}

/// An alloc, or a realloc of `old`, which is given up only once the new claim stands.
static claim request(ledger *self, claim old, uint32_t bytes, uint32_t named_alignment)
{
    const uint32_t alignment = named_alignment > self->target.alignment ? named_alignment : 0;
    claim made = {0};
    if (bytes < self->pooled_below && alignment == 0) {
        made.slot = (slot_change)slot_eighths(bytes, self->target);
        note_slot(self, made.slot);
    } else if (bytes < self->pooled_below) {
        made.slot = old.slot;
        old.slot = 0;
    }
    if (bytes >= self->pooled_below || alignment != 0 || old.is_on_heap) {
        made.is_on_heap = true;
        made.heap_bytes = bytes;
        claim_heap(self, bytes, alignment);
    }
    give_up(self, old);
    return made;
}

static bool measure_trace(ledger *self, const trace_log *trace)
{
    claim *const live = calloc(trace->slot_count, sizeof *live);
    if (live == NULL) {
        return false;
    }
    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        claim *const held = &live[event.slot];
        if (event.kind == TRACE_FREE) {
            give_up(self, *held);
            *held = (claim){0};
        } else {
            *held = request(self, *held, event.bytes, trace_detail_of(trace, i).alignment);
        }
    }
    for (size_t i = 0; i < trace->slot_count; i++) {
        give_up(self, live[i]);
    }
    free(live);
    return true;
}

bool claims_measure(trace_group traces, engine_target target, uint32_t pooled_below, claims *found)
{
    size_t most_changes = 1;
    for (size_t i = 0; pooled_below != 0 && i < traces.count; i++) {
        most_changes += 2 * traces.each[i].event_count;
    }
    *found = (claims){.changes = malloc(most_changes * sizeof *found->changes)};
    ledger self = {.target = target, .pooled_below = pooled_below, .found = found};
    bool is_complete = found->changes != NULL;
    for (size_t i = 0; is_complete && i < traces.count; i++) {
        is_complete = measure_trace(&self, &traces.each[i]);
    }
    return is_complete;
}
