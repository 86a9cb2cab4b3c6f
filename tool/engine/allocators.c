#include "engine/allocators.h"

#include <allot/arena.h>
#include <allot/bitmap.h>
#include <allot/heap.h>
#include <allot/pool.h>

#include <strings.h>
#include <sys/param.h>

const allocator_kind heap_kind = {
    .id = ALLOCATOR_HEAP,
    .name = "heap",
    .container = "a heap of",
    .realloc_note = "The block cannot grow in place, and stays live while a new one is sought.",
    .min_bytes = ALLOT_HEAP_MIN_BYTES,
    .max_bytes = ALLOT_HEAP_MAX_BYTES,
    .has_guards = true,
};

#define SLAB_KIND(kind_id, kind_name, kind_container, kind_min_bytes)                              \
    {                                                                                              \
        .id = (kind_id), .name = (kind_name), .container = (kind_container),                       \
        .realloc_note = "The block has to move, and stays live while a new one is sought.",        \
        .min_bytes = (kind_min_bytes), .max_bytes = ALLOT_HEAP_MAX_BYTES, .has_guards = true,      \
    }

// A growing slab's state lies in its heap.
const allocator_kind slab_kind = SLAB_KIND(ALLOCATOR_SLAB, "slab", "a slab over a heap of", 1024);
const allocator_kind planned_kind = SLAB_KIND(
    ALLOCATOR_PLANNED, "planned", "the planned pools and a heap of", ALLOT_HEAP_MIN_BYTES);

#define LIST_KIND(kind_id, kind_name, kind_container)                                              \
    {                                                                                              \
        .id = (kind_id), .name = (kind_name), .container = (kind_container),                       \
        .realloc_note = "Realloc is alloc, copy, free, so the old block is live meanwhile.",       \
        .min_bytes = ALLOT_LIST_HEAP_MIN_ARRAY_BYTES,                                              \
        .max_bytes = ALLOT_LIST_HEAP_MAX_ARRAY_BYTES, .refuses_zero = true, .searches = true,      \
    }

const allocator_kind heap_4_kind = LIST_KIND(ALLOCATOR_HEAP_4, "heap_4", "a heap_4 array of");
const allocator_kind best_fit_kind =
    LIST_KIND(ALLOCATOR_BEST_FIT, "best-fit", "a best-fit array of");

const allocator_kind arena_kind = {
    .id = ALLOCATOR_ARENA,
    .name = "arena",
    .container = "an arena of",
    .realloc_note = "Only the last block can grow in place; any other is copied to the end.",
    .min_bytes = ALLOT_ARENA_BYTES(1, 0),
    .max_bytes = ALLOT_ARENA_MAX_BYTES,
    .ignores_free = true,
    .has_guards = true,
};

const allocator_kind pool_kind = {
    .id = ALLOCATOR_POOL,
    .name = "pool",
    .container = "a pool of",
    .realloc_note = "A pool's block cannot grow.",
    .min_bytes = ALLOT_POOL_BYTES(8, 8, 1),
    .max_bytes = ALLOT_POOL_MAX_BYTES,
    .has_guards = true,
};

const allocator_kind bitmap_kind = {
    .id = ALLOCATOR_BITMAP,
    .name = "bitmap",
    .container = "a bitmap, with its metadata, of",
    .realloc_note = "The block cannot grow in place, and stays live while a new one is sought.",
    .min_bytes = 128,
    .max_bytes = ALLOT_BITMAP_MAX_BYTES,
};

const allocator_kind *const allocator_kinds[] = {
    &heap_kind,  &slab_kind, &heap_4_kind, &best_fit_kind,
    &arena_kind, &pool_kind, &bitmap_kind, NULL,
};

const allocator_kind *allocator_kind_named(const char *name)
{
    const allocator_kind *const *kind = allocator_kinds;
    while (*kind != NULL && strcasecmp((*kind)->name, name) != 0) {
        kind++;
    }
    return *kind;
}

bool engine_has_alignment(uint64_t alignment)
{
    return alignment >= 4 && alignment <= ENGINE_MAX_ALIGNMENT &&
           (alignment & (alignment - 1)) == 0;
}

/// What all the requests would take of a bitmap, times 32. A unit has 9/32 of a byte of metadata.
/// A request takes at least its alignment, since what it skips seldom serves another like it.
static double bitmap_cost(const trace_log *traces, size_t trace_count, uint32_t unit_bytes)
{
    const int shift = __builtin_ctz(unit_bytes);
    uint64_t units = 0;
    for (const trace_log *trace = traces; trace != traces + trace_count; trace++) {
        for (size_t i = 0; i < trace->event_count; i++) {
            const trace_event event = trace->events[i];
            if (event.kind != TRACE_FREE) {
                const uint32_t alignment = trace_detail_of(trace, i).alignment;
                const uint32_t bytes = MAX(event.bytes, alignment);
                units += bytes == 0 ? 1 : ((bytes - 1) >> shift) + 1;
            }
        }
    }
    return (double)units * (32.0 * unit_bytes + 9);
}

static uint32_t cheapest_unit(const trace_log *traces, size_t trace_count, uint32_t least_bytes)
{
    uint32_t best = least_bytes;
    double best_cost = bitmap_cost(traces, trace_count, best);
    for (uint32_t bytes = 2 * least_bytes; bytes <= 4096; bytes *= 2) {
        const double cost = bitmap_cost(traces, trace_count, bytes);
        best = cost < best_cost ? bytes : best;
        best_cost = cost < best_cost ? cost : best_cost;
    }
    return best;
}

uint32_t largest_alignment(const trace_log *trace)
{
    uint32_t largest = 0;
    for (size_t i = 0; trace->alignments != NULL && i < trace->event_count; i++) {
        largest = MAX(largest, trace->alignments[i]);
    }
    return largest;
}

void allocator_choose_unit(allocator_setup *setup, const trace_log *traces, size_t trace_count)
{
    if (setup->kind == &bitmap_kind) {
        setup->unit_bytes = cheapest_unit(traces, trace_count, setup->target.alignment);
    }
    if (setup->kind != &pool_kind) {
        return;
    }
    setup->unit_bytes = 1;
    setup->unit_alignment = setup->target.alignment;
    for (const trace_log *trace = traces; trace != traces + trace_count; trace++) {
        const uint32_t alignment = largest_alignment(trace);
        setup->unit_alignment = MAX(setup->unit_alignment, alignment);
        for (size_t i = 0; i < trace->event_count; i++) {
            setup->unit_bytes = MAX(setup->unit_bytes, trace->events[i].bytes);
        }
    }
}

size_t allocator_pool_bytes(const allocator_setup *setup)
{
    return setup->kind == &planned_kind
               ? allocator_build(setup)->pool_bytes(setup->pools->rows, setup->pools->count)
               : 0;
}

const engine_build *allocator_build(const allocator_setup *setup)
{
    static const engine_build *const plain[] = {&engine_4_0, &engine_8_0, &engine_16_0,
                                                &engine_32_0, &engine_64_0};
    static const engine_build *const guarded[] = {&engine_4_2, &engine_8_2, &engine_16_2,
                                                  &engine_32_2, &engine_64_2};
    return (allocator_is_guarded(setup) ? guarded
                                        : plain)[__builtin_ctz(setup->target.alignment / 4)];
}
