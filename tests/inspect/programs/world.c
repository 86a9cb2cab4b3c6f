#include "world.h"

#include <allot/arena.h>
#include <allot/bitmap.h>
#include <allot/heap.h>
#include <allot/list_heap.h>
#include <allot/local.h>
#include <allot/pool.h>
#include <allot/slab.h>

#include <string.h>

world_memory world;

enum {
    OBJECT_BYTES = 24
};

uint32_t world_random(uint32_t limit)
{
    world.seed = world.seed * 1664525U + 1013904223U;
    return (world.seed >> 8) % limit;
}

static void open_heaps(void)
{
    allot_heap *heap = allot_heap_init(world.units[1] + 3, 7 * WORLD_UNIT - 3);
    allot_heap_add_region(heap, world.units[8], WORLD_UNIT);
    allot_heap_add_region(heap, world.units[0], WORLD_UNIT);
    world.allocators[PART_HEAP] = allot_heap_as_allocator(heap);

    void *pool_memory = allot_heap_alloc(heap, WORLD_UNIT);
    world.allocators[PART_POOL] =
        allot_pool_as_allocator(allot_pool_init(pool_memory, WORLD_UNIT, OBJECT_BYTES, 8));
    world.allocators[PART_ARENA] =
        allot_arena_as_allocator(allot_arena_create(world.allocators[PART_HEAP], WORLD_UNIT / 2));

    allot_slab *slab = allot_slab_init(allot_heap_init(world.units[9], 6 * (size_t)WORLD_UNIT));
    world.allocators[PART_GROWING_SLAB] = allot_slab_as_allocator(slab);
    world.caches[1] = allot_cache_create(slab, &(allot_object_type){.bytes = OBJECT_BYTES});

    allot_banks *banks = allot_banks_init(allot_heap_init(world.units[15], WORLD_UNIT), 0);
    allot_banks_add(banks, world.units[16], WORLD_UNIT, ALLOT_RAM_DMA);
    world.allocators[PART_BANKS] = allot_banks_as_allocator(banks);

    allot_local_group *group =
        allot_local_group_init(allot_heap_init(world.units[24], 12 * (size_t)WORLD_UNIT));
    world.allocators[PART_LOCAL] =
        allot_local_as_allocator(allot_local_join(group, ALLOT_NO_QUOTA));
}

void world_open(uint32_t seed)
{
    static const allot_slab_row rows[] = {{OBJECT_BYTES, 40}, {96, 2}};
    world.seed = seed;
    memset(world.units, 0xA5, sizeof world.units);
    open_heaps();
    world.allocators[PART_LIST_HEAP] = allot_list_heap_as_allocator(
        allot_list_heap_init(world.units[17], 2 * (size_t)WORLD_UNIT, ALLOT_FIRST_FIT));
    world.allocators[PART_BITMAP] = allot_bitmap_as_allocator(
        allot_bitmap_init(world.units[19], WORLD_UNIT / 4,
                          (uintptr_t)world.units[19] + WORLD_UNIT / 4, WORLD_UNIT * 3 / 4, 4));
    world.allocators[PART_FIXED_SLAB] = allot_slab_as_allocator(
        allot_slab_init_fixed(world.units[20], 2 * (size_t)WORLD_UNIT, rows, 2, NULL));
    world.caches[0] = allot_cache_init(world.units[22], 2 * (size_t)WORLD_UNIT,
                                       &(allot_object_type){.bytes = OBJECT_BYTES}, WORLD_BLOCKS);
}

/// Leaves what a program would: anything but an address.
static void *fill(uint8_t *block, uint32_t bytes)
{
    for (uint32_t i = 0; i < bytes; i += 4) {
        memset(block + i, (int)(0x41 + world_random(64)), bytes - i < 4 ? bytes - i : 4);
    }
    return block;
}

static void call_cache(allot_cache *cache, void **block)
{
    if (*block == NULL) {
        *block = fill(allot_cache_alloc(cache), OBJECT_BYTES);
    } else {
        allot_cache_free(cache, *block);
        *block = NULL;
    }
}

static void call_arena(allot_arena *arena, uint32_t bytes)
{
    if (allot_arena_stats(arena).used_bytes > 600) {
        allot_arena_reset(arena);
    }
    fill(allot_arena_alloc(arena, bytes), bytes);
}

void world_call(world_part part)
{
    static const uint32_t most_bytes[PART_COUNT] = {
        [PART_HEAP] = 400,  [PART_LIST_HEAP] = 80, [PART_BITMAP] = 24, [PART_GROWING_SLAB] = 90,
        [PART_ARENA] = 100, [PART_BANKS] = 30,     [PART_LOCAL] = 40};
    const uint32_t index = world_random(WORLD_BLOCKS);
    const uint32_t most = most_bytes[part] != 0 ? most_bytes[part] : OBJECT_BYTES;
    const uint32_t bytes = 1 + world_random(1 + world_random(most));
    void **block = &world.blocks[part][index];
    if (part >= PART_FIXED_CACHE) {
        call_cache(world.caches[part - PART_FIXED_CACHE], block);
        return;
    }
    const allot_allocator allocator = world.allocators[part];
    if (part == PART_ARENA) {
        call_arena((allot_arena *)allocator.self, bytes);
    } else if (*block == NULL) {
        const bool is_aligned = part == PART_HEAP && world_random(8) == 0;
        *block = fill(allot_aligned_alloc(allocator, is_aligned ? 64 : 4, bytes), bytes);
    } else if (part == PART_HEAP && world_random(4) == 0) {
        *block = fill(allot_realloc(allocator, *block, world.sizes[part][index], bytes), bytes);
    } else {
        allot_free(allocator, *block);
        *block = NULL;
    }
    world.sizes[part][index] = bytes;
}
