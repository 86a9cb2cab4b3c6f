// The model knows only which blocks are live. States are told apart by the pool's own bytes, but
// for its statistics.
#include "exhaustive/pool_world.h"

#include "pool/layout.h"
#include "support/testing.h"

#include <string.h>

enum {
    MAX_COUNT = 96,
    DIRT = 0xA5, ///< As fenced_memory leaves it.
};

struct world_state {
    const pool_trial *trial;
    allot_pool *pool;
    size_t memory_bytes;
    uint8_t *blocks;
    uint32_t live_count;
    bool is_live[MAX_COUNT];
    _Alignas(64) uint8_t memory[];
};

static uint8_t *block_numbered(const world_state *state, size_t number)
{
    return state->blocks + number * state->trial->block_bytes;
}

static breach check_after_call(const world_state *state, unsigned shortages)
{
    const pool_trial *const trial = state->trial;
    if (trial->sabotage != NULL) {
        trial->sabotage(state->pool);
    }
    const reports told = take_reports();
    REQUIRE(told.faults == 0 && told.shortages == shortages);
    const allot_stats stats = allot_pool_stats(state->pool);
    REQUIRE(stats.used_bytes == (size_t)state->live_count * trial->block_bytes);
    REQUIRE(stats.free_bytes == (size_t)(trial->count - state->live_count) * trial->block_bytes);
    REQUIRE(stats.lowest_free_bytes <= stats.free_bytes);
    const size_t bytes = (size_t)trial->count * trial->block_bytes;
    REQUIRE(state->blocks[0] == DIRT && memcmp(state->blocks, state->blocks + 1, bytes - 1) == 0);
    return NULL;
}

static breach try_alloc(world_state *state)
{
    const uint8_t *const block = allot_pool_alloc(state->pool);
    REQUIRE((block == NULL) == (state->live_count == state->trial->count));
    if (block != NULL) {
        const size_t number =
            ((uintptr_t)block - (uintptr_t)state->blocks) / state->trial->block_bytes;
        REQUIRE(number < state->trial->count && block == block_numbered(state, number));
        REQUIRE((uintptr_t)block % state->trial->alignment == 0 && !state->is_live[number]);
        state->is_live[number] = true;
        state->live_count++;
    }
    return check_after_call(state, block == NULL ? 1 : 0);
}

/// A free of each block, and then the alloc.
static uint32_t count_moves(const world_state *state)
{
    return state->trial->count + 1;
}

static breach make_move(world_state *state, uint32_t number, bool *is_made)
{
    if (number == state->trial->count) {
        *is_made = true;
        return try_alloc(state);
    }
    *is_made = state->is_live[number] && (state->trial->freed_bits >> number % 32 & 1) != 0;
    if (!*is_made) {
        return NULL;
    }
    allot_pool_free(state->pool, block_numbered(state, number));
    state->is_live[number] = false;
    state->live_count--;
    return check_after_call(state, 0);
}

static allot_fault fault_for(const world_state *state, int32_t offset)
{
    const uint32_t bytes = state->trial->block_bytes;
    if ((uint32_t)offset >= state->trial->count * bytes) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    if ((uint32_t)offset % bytes != 0) {
        return ALLOT_FAULT_MISALIGNED_POINTER;
    }
    return state->is_live[(uint32_t)offset / bytes] ? ALLOT_FAULT_NONE : ALLOT_FAULT_DOUBLE_FREE;
}

static breach probe_pointer(const world_state *state, int32_t offset)
{
    uint8_t *const pointer = state->blocks + offset;
    const allot_fault fault = fault_for(state, offset);
    const bool is_misuse = fault != ALLOT_FAULT_NONE;
    REQUIRE(allot_pool_owns(state->pool, pointer) == (fault != ALLOT_FAULT_FOREIGN_POINTER));
    REQUIRE(allot_pool_usable_size(state->pool, pointer) ==
            (is_misuse ? 0 : state->trial->block_bytes));
    REQUIRE(take_reports().fault == fault);
    allot_pool_free(state->pool, is_misuse ? pointer : NULL);
    const reports told = take_reports();
    REQUIRE(told.faults == (is_misuse ? 1 : 0) && told.fault == fault);
    return NULL;
}

/// With a pointer to every byte, from a block before the first to one after the last.
static breach probe(world_state *state)
{
    static uint8_t before[4096];
    memcpy(before, state->memory, state->memory_bytes);
    const int32_t bytes = (int32_t)state->trial->block_bytes;
    for (int32_t offset = -bytes; offset <= bytes * (int32_t)state->trial->count; offset++) {
        UPHOLD(probe_pointer(state, offset));
    }
    REQUIRE(allot_pool_check(state->pool));
    REQUIRE(memcmp(before, state->memory, state->memory_bytes) == 0);
    return NULL;
}

static size_t write_key(const world_state *state, uint8_t key[MAX_KEY_BYTES])
{
    const size_t bytes = (size_t)(state->blocks - state->memory);
    memcpy(key, state->memory, bytes);
    memset(key + offsetof(allot_pool, lowest_free), 0, sizeof(uint32_t));
    memset(key + offsetof(allot_pool, changes), 0, sizeof(uint32_t));
    memset(key + offsetof(allot_pool, failures), 0, sizeof(failure_record));
    memcpy(key + bytes, state->is_live, state->trial->count);
    return bytes + state->trial->count;
}

exploration explore_pool(const pool_trial *trial)
{
    const size_t bytes = ALLOT_POOL_BYTES(trial->block_bytes, trial->alignment, trial->count);
    assert_true(trial->count <= MAX_COUNT && bytes <= 4096);
    world_state *const state =
        (world_state *)fenced_memory(ALLOT_ROUND_UP(sizeof(world_state) + bytes, 64));
    *state = (world_state){.trial = trial, .memory_bytes = bytes};
    state->pool = allot_pool_init(state->memory, bytes, trial->block_bytes, trial->alignment);
    state->blocks = state->memory + bytes - (size_t)trial->count * trial->block_bytes;
    assert_ptr_equal(state->pool, state->memory);
    return explore(
        &(world){state, sizeof *state + bytes, count_moves, make_move, probe, write_key});
}
