#include "firmware/port_workloads.h"

#include "emulator/replay.h"
#include "support/support.h"

#include <allot/heap.h>

enum {
    MAIN_REGION_BYTES = 1024 * 1024,
    LESSER_REGION_BYTES = 2048,
    FENCE_BYTES = 24,
    MAX_SCENE_BLOCKS = 24,
};

typedef struct metered_heap {
    mask_meter *meter;
    uint32_t handle;
} metered_heap;

static uint32_t call(metered_heap heap, heap_call function, uint32_t first, uint32_t second)
{
    return mask_meter_call(heap.meter, function, (core_arguments){{heap.handle, first, second}});
}

static uint32_t must(metered_heap heap, heap_call function, uint32_t first, uint32_t second)
{
    const uint32_t result = call(heap, function, first, second);
    if (result == 0) {
        errx(EXIT_BROKEN, "heap call %d failed for %u and %u", function, first, second);
    }
    return result;
}

/// Only the highest region has room left, and it has `bytes`.
static metered_heap open_heap(const char *port, uint32_t regions, uint32_t bytes,
                              call_times times[HEAP_CALLS])
{
    const uint32_t ram_bytes = (regions - 1) * LESSER_REGION_BYTES + bytes;
    metered_heap heap = {mask_meter_open(port, ram_bytes, times), CORE_RAM};
    heap.handle = must(heap, CALL_INIT, regions == 1 ? bytes : LESSER_REGION_BYTES, 0);
    for (uint32_t i = 1; i < regions; i++) {
        while (call(heap, CALL_ALLOC, FENCE_BYTES, 0) != 0) {
        }
        if (call(heap, CALL_ADD_REGION, CORE_RAM + i * LESSER_REGION_BYTES,
                 i + 1 == regions ? bytes : LESSER_REGION_BYTES) != ALLOT_REGION_ADDED) {
            errx(EXIT_BROKEN, "the heap refused a region");
        }
    }
    return heap;
}

void time_trace(const char *port, const trace_log *trace, call_times times[HEAP_CALLS])
{
    const metered_heap heap = open_heap(port, 1, roomy_region_bytes(trace), times);
    uint32_t *const blocks = must_calloc(trace->slot_count, sizeof *blocks);
    for (size_t i = 0; i < trace->event_count; i++) {
        const trace_event event = trace->events[i];
        uint32_t *const block = &blocks[event.slot];
        if (event.kind == TRACE_ALLOC) {
            *block = must(heap, CALL_ALLOC, event.bytes, 0);
        } else if (event.kind == TRACE_REALLOC) {
            *block = must(heap, CALL_REALLOC, *block, event.bytes);
        } else {
            call(heap, CALL_FREE, *block, 0);
        }
        if (i % 8192 == 0) {
            must(heap, CALL_CHECK, 0, 0);
        }
    }
    free(blocks);
    mask_meter_close(heap.meter);
}

/// A block between two holes. Each hole, and their union, shares its list with `company` others.
typedef struct scene {
    uint32_t below_bytes;
    uint32_t bytes;
    uint32_t above_bytes;
    uint32_t company;
} scene;

/// Sets the scene, then frees its block or, unless `new_bytes` is 0, resizes it; then allocates
/// from what that leaves. The heap ends as it began.
static void play_scene(metered_heap heap, scene plan, uint32_t new_bytes)
{
    const uint32_t hole_bytes[] = {plan.below_bytes, plan.above_bytes,
                                   plan.below_bytes + plan.bytes + plan.above_bytes};
    uint32_t kept[MAX_SCENE_BLOCKS];
    uint32_t holes[MAX_SCENE_BLOCKS];
    size_t kept_count = 0;
    size_t hole_count = 0;
    uint32_t block = 0;
    // The block's own holes come second, and so lie between their company on the lists.
    for (uint32_t round = 0; round <= plan.company; round++) {
        const bool is_own = round == (plan.company == 0 ? 0 : 1);
        for (size_t i = 0; i < (is_own ? 2 : COUNT_OF(hole_bytes)); i++) {
            holes[hole_count++] = must(heap, CALL_ALLOC, hole_bytes[i], 0);
            if (is_own && i == 0) {
                block = must(heap, CALL_ALLOC, plan.bytes, 0);
            } else {
                kept[kept_count++] = must(heap, CALL_ALLOC, FENCE_BYTES, 0);
            }
        }
    }
    for (size_t i = 0; i < hole_count; i++) {
        call(heap, CALL_FREE, holes[i], 0);
    }
    if (new_bytes == 0) {
        must(heap, CALL_CHECK, 0, 0);
        call(heap, CALL_FREE, block, 0);
    } else {
        kept[kept_count++] = must(heap, CALL_REALLOC, block, new_bytes);
    }
    kept[kept_count++] =
        must(heap, CALL_ALIGNED_ALLOC, plan.below_bytes > 2000 ? 1024 : 32, plan.above_bytes / 2);
    kept[kept_count++] = must(heap, CALL_ALLOC, plan.below_bytes / 2, 0);
    while (kept_count > 0) {
        call(heap, CALL_FREE, kept[--kept_count], 0);
    }
}

static void play_scenes(metered_heap heap)
{
    // From a hole too small for a list, through the exact and the ranged classes.
    static const uint32_t sizes[] = {4, 40, 230, 600, 3000, 9000};
    const size_t count = COUNT_OF(sizes);
    for (size_t i = 0; i < count * count * 3 * 2; i++) {
        const scene plan = {.below_bytes = sizes[i % count],
                            .above_bytes = sizes[i / count % count],
                            .company = (uint32_t)(i / count / count % 3),
                            .bytes = i / count / count / 3 == 0 ? 40 : 700};
        const uint32_t with_above = plan.bytes + plan.above_bytes;
        // Freed, shrunk, grown upwards, slid downwards, and moved away.
        const uint32_t new_sizes[] = {0, 1, plan.bytes + plan.above_bytes / 2,
                                      with_above + plan.below_bytes / 2,
                                      with_above + plan.below_bytes + 64};
        for (size_t j = 0; j < COUNT_OF(new_sizes); j++) {
            play_scene(heap, plan, new_sizes[j]);
        }
    }
}

/// For the paths that nobody thought of.
static void call_at_random(metered_heap heap)
{
    seeded_random random = {1};
    uint32_t blocks[200] = {0};
    for (size_t step = 0; step < 20000; step++) {
        uint32_t *const block = &blocks[random_below(&random, COUNT_OF(blocks))];
        const uint32_t bytes = random_below(&random, 8U << random_below(&random, 10));
        const uint32_t choice = random_below(&random, 3);
        if (choice == 0) {
            *block = must(heap, CALL_REALLOC, *block, bytes);
            continue;
        }
        call(heap, CALL_FREE, *block, 0);
        *block = choice == 1
                     ? must(heap, CALL_ALLOC, bytes, 0)
                     : must(heap, CALL_ALIGNED_ALLOC, 32U << random_below(&random, 6), bytes);
        if (step % 500 == 0) {
            must(heap, CALL_CHECK, 0, 0);
        }
    }
}

static void ask_too_much(metered_heap heap)
{
    const uint32_t bytes = MAIN_REGION_BYTES - 4096;
    if (call(heap, CALL_ALLOC, bytes, 0) != 0 || call(heap, CALL_ALIGNED_ALLOC, 64, bytes) != 0) {
        errx(EXIT_BROKEN, "a request that should fail did not");
    }
}

void time_worst_cases(const char *port, uint32_t regions, call_times times[HEAP_CALLS])
{
    const metered_heap heap = open_heap(port, regions, MAIN_REGION_BYTES, times);
    play_scenes(heap);
    call_at_random(heap);
    ask_too_much(heap);
    mask_meter_close(heap.meter);
}
