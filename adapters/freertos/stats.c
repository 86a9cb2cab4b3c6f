// Free bytes and statistics, over every bank of the heap.
#include "adapters/freertos/adapter.h"

#include "adapters/system/short_path.h"
#include "heap/counts.h"
#include "heap/holes.h"

#if ALLOT_PORT == ALLOT_PORT_FREERTOS && FREERTOS_CORES == 1
#define FREERTOS_ONE_CORE 1
#else
#define FREERTOS_ONE_CORE 0
#endif

typedef struct free_figures {
    size_t now;
    size_t lowest;
} free_figures;

/// On one core this takes no lock, so it suits any context, as in the kernel's heaps.
ALLOT_STEP free_figures read_free_figures(void)
{
    allot_heap *const heap = allot_system_sole_heap;
    if (!FREERTOS_ONE_CORE || ALLOT_GUARDS || heap == NULL) {
        const allot_stats stats = allot_system_stats();
        return (free_figures){.now = stats.free_bytes, .lowest = stats.lowest_free_bytes};
    }
    const volatile free_gauge *const gauge = &state_of(heap)->gauge;
    free_gauge seen;
    do {
        seen.lowest = gauge->lowest;
        seen.above_lowest = gauge->above_lowest;
    } while (seen.lowest != gauge->lowest);
    return (free_figures){.now = gauge_free_bytes(&seen), .lowest = seen.lowest};
}

FREERTOS_FUNCTION size_t xPortGetFreeHeapSize(void)
{
    return read_free_figures().now;
}

FREERTOS_FUNCTION size_t xPortGetMinimumEverFreeHeapSize(void)
{
    return read_free_figures().lowest;
}

FREERTOS_FUNCTION void xPortResetHeapMinimumEverFreeHeapSize(void)
{
#ifdef ALLOT_PLAN_HEADER
    if (allot_system_pools() != NULL) {
        allot_slab_reset_low_water(allot_system_pools());
    }
#endif
    allot_heap *heap = NULL;
    for (size_t bank = 0; (heap = system_heap_numbered(bank)) != NULL; bank++) {
        allot_heap_reset_low_water(heap);
    }
}

ALLOT_INLINE void add_heap_to_stats(allot_heap *heap, HeapStats_t *stats, hole_tally *holes)
{
    // Applications size a request by this, so it is the largest block that a search can find.
    // Asking empties any quarantine, which the counts must include.
    const size_t request = allot_heap_largest_alloc(heap);
    if (request != 0 && request + HEADER_BYTES > stats->xSizeOfLargestFreeBlockInBytes) {
        stats->xSizeOfLargestFreeBlockInBytes = request + HEADER_BYTES;
    }
    if (!allot_heap_count_holes(heap, holes)) {
        allot_on_fault(ALLOT_FAULT_DAMAGE, heap, NULL);
    }
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const heap_counts counts = counts_of(heap);
    allot_lock_leave(&state_of(heap)->lock, key);
    stats->xNumberOfSuccessfulAllocations += counts.allocations;
    stats->xNumberOfSuccessfulFrees += counts.frees;
}

ALLOT_FUNCTION void vPortGetHeapStats(HeapStats_t *stats)
{
    *stats = (HeapStats_t){.xSizeOfLargestFreeBlockInBytes = 0};
    hole_tally holes = NO_HOLES;
    allot_heap *heap = NULL;
    for (size_t bank = 0; (heap = system_heap_numbered(bank)) != NULL; bank++) {
        add_heap_to_stats(heap, stats, &holes);
    }
    stats->xNumberOfFreeBlocks = holes.count;
    stats->xSizeOfSmallestFreeBlockInBytes = holes.count != 0 ? holes.least_bytes : SIZE_MAX;
    const free_figures figures = read_free_figures();
    stats->xAvailableHeapSpaceInBytes = figures.now;
    stats->xMinimumEverFreeBytesRemaining = figures.lowest;
    // Guards take their share of the largest, and the heap may have changed since it was found.
    if (stats->xNumberOfFreeBlocks != 0 &&
        stats->xSizeOfLargestFreeBlockInBytes < stats->xSizeOfSmallestFreeBlockInBytes) {
        stats->xSizeOfLargestFreeBlockInBytes = stats->xSizeOfSmallestFreeBlockInBytes;
    }
}
