// A pool's books are apart from its blocks and have no links to addresses. So the library itself
// checks a copy of them, once what names the pool's place has been changed to name the copy's.
#include "base/array.h"
#include "dump/guards.h"

#include "pool/layout.h"

#include <stdlib.h>

static bool is_sound(const dump_reader *reader)
{
    const target_address handle = reader->allocator->handle;
    allot_pool pool;
    const bool is_read = READ_STATE(reader, &pool);
    const uint64_t offset = wide_address(pool.first_block) - handle;
    // With guards, it is what follows the front of a shell that is aligned, and to 8 at least.
    const uint32_t front_bytes = guard_front_bytes(reader->allocator);
    const uint32_t step = front_bytes != 0 && pool.alignment < 8 ? 8 : pool.alignment;
    return is_read && pool.total_bytes <= ALLOT_POOL_MAX_BYTES && pool.stride != 0 &&
           pool.capacity - 1 < pool.total_bytes && is_power_of_two(pool.alignment) &&
           offset == pool_blocks_offset((uintptr_t)handle + front_bytes, pool.capacity, step) &&
           offset + (uint64_t)pool.capacity * pool.stride <= pool.total_bytes;
}

static void move_to_host(allot_pool *pool)
{
    const uintptr_t first =
        (uintptr_t)pool + pool_blocks_offset((uintptr_t)pool, pool->capacity, 1);
    pool->stamp = stamp_for(pool, POOL_MAGIC, POOL_FORMAT_VERSION);
    pool->lock = (allot_lock){0};
    pool->alignment = 1;
    pool->bias -= ((uint32_t)first - pool->first_block.low) * pool->inverse;
    pool->first_block = widen(first);
}

/// `counted` is how many blocks are free by their bits.
static void check_books(dump_reader *reader, allot_pool *pool, uint32_t counted)
{
    if (allot_pool_check(pool)) {
        return;
    }
    const bool is_one_off = pool->free_blocks - counted + 1 <= 2 && pool->free_blocks != counted;
    const bool lags = pool->lowest_free == pool->free_blocks + 1;
    reader_note(reader, reader->allocator->handle + offsetof(allot_pool, free_blocks),
                is_one_off || lags ? TEAR_TYPICAL : TEAR_POSSIBLE, SUSPECT_STRAY_WRITE,
                "the pool's counts and its map of free blocks disagree");
}

static void read_pool(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    allot_pool state;
    READ_STATE(reader, &state);
    const address_range blocks = {wide_address(state.first_block),
                                  (uint64_t)state.capacity * state.stride};
    const free_gauge gauge = {.lowest = state.lowest_free * state.stride,
                              .above_lowest =
                                  (state.free_blocks - state.lowest_free) * state.stride};
    allocator->stats =
        stats_from(state.total_bytes, (uint32_t)blocks.bytes, &gauge, &state.failures);
    allocator->has_low_water = true;
    allocator->granule_bytes = state.stride;
    allocator->state.bytes = pool_blocks_offset(0, state.capacity, 1);
    allocator->home.bytes = range_end(blocks) - allocator->handle;
    reader->guards_end = allocator->handle;
    reader_add_region(reader, blocks);
    if (!reader_requires(reader, allocator->state) || !reader_may_step(reader, state.capacity)) {
        return;
    }
    allot_pool *pool = array_resize(NULL, allocator->state.bytes, 1);
    memory_read(reader->memory, allocator->handle, pool, allocator->state.bytes);
    move_to_host(pool);
    uint32_t counted = 0;
    for (uint32_t i = 0; i < state.capacity; i++) {
        const bool is_live = pool_is_live(pool, i);
        counted += !is_live;
        reader_add_block(reader, blocks.start + (uint64_t)i * state.stride, state.stride,
                         is_live ? BLOCK_USED : BLOCK_FREE);
    }
    check_books(reader, pool, counted);
    free(pool);
}

const stamp_format pool_format = {
    .kind = FOUND_POOL,
    .magic = POOL_MAGIC,
    .version = POOL_FORMAT_VERSION,
    .state_bytes = sizeof(allot_pool),
    .lock_offset = offsetof(allot_pool, lock),
    .is_sound = is_sound,
    .read = read_pool,
};
