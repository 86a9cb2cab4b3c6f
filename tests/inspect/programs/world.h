/// One of each of Allot's allocators, some inside others, under seeded random calls. It runs on the
/// host and as firmware.
#ifndef ALLOT_TESTS_INSPECT_WORLD_H
#define ALLOT_TESTS_INSPECT_WORLD_H

#include <allot/allocator.h>
#include <allot/banks.h>
#include <allot/cache.h>

#include <stdint.h>

typedef enum world_part {
    PART_HEAP, ///< Has three regions, of which the first is in the middle.
    PART_LIST_HEAP,
    PART_POOL, ///< In a block of the heap.
    PART_BITMAP,
    PART_FIXED_SLAB,
    PART_GROWING_SLAB,
    PART_ARENA, ///< Lives in the heap, and grows from it.
    PART_BANKS,
    PART_LOCAL,
    PART_FIXED_CACHE,
    PART_GROWING_CACHE,
    PART_COUNT,
} world_part;

enum {
    WORLD_BLOCKS = 24,
    /// Bookkeeping and blocks both grow with the alignment.
    WORLD_UNIT = ALLOT_ALIGNMENT > 16 || ALLOT_CHECKS == 2 ? 3072 : 1024,
};

/// All of the world's memory, with every pointer into it.
typedef struct world_memory {
    allot_allocator allocators[PART_FIXED_CACHE];
    allot_cache *caches[PART_COUNT - PART_FIXED_CACHE];
    void *blocks[PART_COUNT][WORLD_BLOCKS];
    uint32_t sizes[PART_COUNT][WORLD_BLOCKS];
    uint32_t seed;
    _Alignas(64) uint8_t units[36][WORLD_UNIT];
} world_memory;

extern world_memory world;

void world_open(uint32_t seed);

/// Allocates, reallocates or frees a block. No request fails.
void world_call(world_part part);

uint32_t world_random(uint32_t limit);

#endif
