#include "exhaustive/heap_world.h"

#include "support/testing.h"

#include <string.h>

enum {
    /// Of each block, this much at each end is written and checked: all of a small one.
    WATCHED_BYTES = 48,
};

struct world_state {
    const heap_trial *trial;
    uint32_t request_count;
    size_t memory_bytes;
    size_t kept_bytes; ///< The block that is never freed.
    heap_model model;
    _Alignas(256) uint8_t memory[];
};

typedef struct call {
    uint32_t bytes;
    uint32_t alignment; ///< 0 for a call that names none.
} call;

static uint32_t block_for(uint32_t request)
{
    return (request + HEADER + GRANULE - 1) / GRANULE * GRANULE;
}

void request_every(heap_trial *trial, uint32_t unit, uint32_t least, uint32_t most)
{
    size_t count = 0;
    for (uint32_t block = least; block <= most; block += unit) {
        assert_true(count < MAX_BLOCKS);
        trial->requests[count++] = block == GRANULE ? 1 : block - GRANULE - HEADER + 1;
    }
}

/// The offset of the next word to watch, in a block with `usable` bytes.
static uint32_t next_watched(uint32_t offset, uint32_t usable)
{
    const bool skips = offset + 4 == WATCHED_BYTES && usable > 2 * WATCHED_BYTES;
    return skips ? usable - WATCHED_BYTES : offset + 4;
}

/// A live block's word depends on its place alone, so it adds no states.
static uint32_t content_at(uint32_t place)
{
    return place * 0x9E3779B1U;
}

static void fill(const heap_model *model, extent block)
{
    const uint32_t usable = bytes_in(block) - HEADER;
    for (uint32_t offset = 0; offset < usable; offset = next_watched(offset, usable)) {
        const uint32_t word = content_at(block.start + offset);
        memcpy(payload_of(model, block) + offset, &word, sizeof word);
    }
}

/// Whether `payload` begins with what `block` was filled with, for at least `bytes`.
static bool holds_contents(const uint8_t *payload, extent block, uint32_t bytes)
{
    const uint32_t usable = bytes_in(block) - HEADER;
    for (uint32_t offset = 0; offset < usable && offset < bytes;
         offset = next_watched(offset, usable)) {
        const uint32_t word = content_at(block.start + offset);
        if (memcmp(payload + offset, &word, bytes - offset < 4 ? bytes - offset : 4) != 0) {
            return false;
        }
    }
    return true;
}

static breach check_after_call(world_state *state, unsigned shortages)
{
    heap_model *const model = &state->model;
    if (state->trial->sabotage != NULL) {
        state->trial->sabotage(model);
    }
    const reports told = take_reports();
    REQUIRE(told.faults == 0 && told.shortages == shortages);
    UPHOLD(read_heap(model));
    size_t used_bytes = 0;
    for (const extent *block = model->blocks; block < model->blocks + model->block_count; block++) {
        REQUIRE(holds_contents(payload_of(model, *block), *block, UINT32_MAX));
        used_bytes += bytes_in(*block);
    }
    const allot_stats stats = allot_heap_stats(model->heap);
    REQUIRE(stats.used_bytes == used_bytes + state->kept_bytes);
    REQUIRE(stats.free_bytes == bytes_in(model->room) - used_bytes);
    REQUIRE(stats.lowest_free_bytes <= stats.free_bytes);
    return NULL;
}

static breach check_served(world_state *state, const uint8_t *payload, call made)
{
    heap_model *const model = &state->model;
    const uintptr_t start = (uintptr_t)payload - HEADER - (uintptr_t)model->heap;
    REQUIRE(start < model->room.end);
    REQUIRE((uintptr_t)payload % (made.alignment != 0 ? made.alignment : GRANULE) == 0);
    const extent block = {(uint16_t)start, (uint16_t)(start + block_for(made.bytes))};
    UPHOLD(add_block(model, block));
    fill(model, block);
    return check_after_call(state, 0);
}

static extent hole_for_call(const heap_model *model, call made)
{
    return hole_for(model,
                    block_for(made.bytes) + (made.alignment != 0 ? made.alignment - GRANULE : 0));
}

static breach check_failed(world_state *state, call made)
{
    REQUIRE(bytes_in(hole_for_call(&state->model, made)) == 0);
    return state->trial->most_blocks != 0 ? "no request within the limits fails"
                                          : check_after_call(state, 1);
}

static breach try_alloc(world_state *state, call made)
{
    const heap_model *const model = &state->model;
    uint8_t *const payload = made.alignment != 0
                                 ? allot_heap_aligned_alloc(model->heap, made.alignment, made.bytes)
                                 : allot_heap_alloc(model->heap, made.bytes);
    if (payload == NULL) {
        return check_failed(state, made);
    }
    const uintptr_t lead =
        (uintptr_t)payload - (uintptr_t)payload_of(model, hole_for_call(model, made));
    REQUIRE(lead == 0 || lead < made.alignment);
    return check_served(state, payload, made);
}

static breach try_realloc(world_state *state, uint32_t index, call made)
{
    heap_model *const model = &state->model;
    const extent old = model->blocks[index];
    uint8_t *const before = payload_of(model, old);
    uint8_t *const payload =
        made.alignment != 0
            ? allot_heap_aligned_realloc(model->heap, before, made.alignment, made.bytes)
            : allot_heap_realloc(model->heap, before, made.bytes);
    const extent around = {gap_before(model, index).start, gap_before(model, index + 1).end};
    const bool could_stay = old.start + block_for(made.bytes) <= around.end &&
                            (made.alignment == 0 || (uintptr_t)before % made.alignment == 0);
    REQUIRE((payload == before) == could_stay);
    if (payload == NULL) {
        REQUIRE(made.alignment != 0 || bytes_in(around) < block_for(made.bytes));
        return check_failed(state, made);
    }
    REQUIRE(holds_contents(payload, old, made.bytes));
    remove_block(model, index);
    return check_served(state, payload, made);
}

static bool is_within_limits(const world_state *state, call made)
{
    const heap_trial *const trial = state->trial;
    if (trial->most_blocks == 0) {
        return true;
    }
    uint32_t live_bytes = made.bytes;
    for (uint32_t i = 0; i < state->model.block_count; i++) {
        const uint32_t *request = trial->requests;
        while (block_for(*request) != bytes_in(state->model.blocks[i])) {
            request++;
        }
        live_bytes += *request;
    }
    return state->model.block_count < trial->most_blocks && live_bytes <= trial->peak_bytes;
}

static uint32_t count_calls(const world_state *state)
{
    return state->request_count * (state->trial->alignment != 0 ? 2 : 1);
}

/// A free of each block; then each request as an alloc, and as a realloc of each block.
static uint32_t count_moves(const world_state *state)
{
    return state->model.block_count + (state->model.block_count + 1) * count_calls(state);
}

static breach make_move(world_state *state, uint32_t number, bool *is_made)
{
    heap_model *const model = &state->model;
    if (number < model->block_count) {
        *is_made = true;
        allot_heap_free(model->heap, payload_of(model, model->blocks[number]));
        remove_block(model, number);
        return check_after_call(state, 0);
    }
    const uint32_t which = (number - model->block_count) % count_calls(state);
    const uint32_t subject = (number - model->block_count) / count_calls(state);
    const call made = {state->trial->requests[which % state->request_count],
                       which < state->request_count ? 0 : state->trial->alignment};
    *is_made = is_within_limits(state, made);
    if (!*is_made) {
        return NULL;
    }
    return subject == 0 ? try_alloc(state, made) : try_realloc(state, subject - 1, made);
}

/// A set of the faults that may be reported for a header at `place`. 0 for a live block.
static unsigned faults_for(const heap_model *model, int32_t place)
{
    if (place < 0 || place >= model->room.end) {
        return 1U << ALLOT_FAULT_FOREIGN_POINTER;
    }
    if ((place - model->room.start) % GRANULE != 0) {
        return 1U << ALLOT_FAULT_MISALIGNED_POINTER;
    }
    for (uint32_t i = 0; i <= model->block_count; i++) {
        if (place == gap_before(model, i).end) {
            return 0;
        }
        if (place == gap_before(model, i).start) {
            return 1U << ALLOT_FAULT_DOUBLE_FREE;
        }
    }
    return 1U << ALLOT_FAULT_DOUBLE_FREE | 1U << ALLOT_FAULT_BAD_HEADER;
}

static breach misuse(const heap_model *model, int32_t place)
{
    const unsigned faults = faults_for(model, place);
    uint8_t *const pointer = (uint8_t *)model->heap + place + HEADER;
    for (int kind = 0; faults != 0 && kind < 3; kind++) {
        if (kind == 0) {
            allot_heap_free(model->heap, pointer);
        } else if (kind == 1) {
            REQUIRE(allot_heap_realloc(model->heap, pointer, 1) == NULL);
        } else {
            REQUIRE(allot_heap_usable_size(model->heap, pointer) == 0);
        }
        const reports told = take_reports();
        REQUIRE(told.faults == 1 && (faults >> told.fault & 1) != 0 && told.pointer == pointer);
    }
    return NULL;
}

/// At each word of a small heap, and around each end of a larger one's blocks.
static breach misuse_everywhere(const heap_model *model)
{
    UPHOLD(misuse(model, -16));
    UPHOLD(misuse(model, model->room.start + 1));
    int32_t place = model->room.start;
    for (uint32_t i = 0; i <= 2 * model->block_count + 1; i++) {
        const extent gap = gap_before(model, i / 2);
        const int32_t edge = i % 2 == 0 ? gap.start : gap.end;
        if (bytes_in(model->room) > 256 && place < edge - 16) {
            place = edge - 16;
        }
        for (; place <= edge + 8; place += 4) {
            UPHOLD(misuse(model, place));
        }
    }
    return NULL;
}

static breach ask_questions(const heap_model *model)
{
    REQUIRE(allot_heap_check(model->heap));
    for (const extent *block = model->blocks; block < model->blocks + model->block_count; block++) {
        REQUIRE(allot_heap_usable_size(model->heap, payload_of(model, *block)) ==
                bytes_in(*block) - HEADER);
    }
    const uint32_t largest = (uint32_t)allot_heap_largest_alloc(model->heap);
    REQUIRE(largest == 0 || bytes_in(hole_for(model, block_for(largest))) != 0);
    REQUIRE(bytes_in(hole_for(model, block_for(largest + 1))) == 0);
    allot_heap_free(model->heap, NULL);
    REQUIRE(allot_heap_aligned_alloc(model->heap, 24, 1) == NULL);
    return NULL;
}

static breach probe(world_state *state)
{
    static uint8_t before[UINT16_MAX];
    if (state->trial->most_blocks != 0) {
        return NULL;
    }
    memcpy(before, state->memory, state->memory_bytes);
    UPHOLD(ask_questions(&state->model));
    if (ALLOT_CHECKS) {
        UPHOLD(misuse_everywhere(&state->model));
    }
    REQUIRE(memcmp(before, state->memory, state->memory_bytes) == 0);
    REQUIRE(allot_heap_alloc(state->model.heap, SIZE_MAX) == NULL);
    return check_after_call(state, 1);
}

static size_t write_key(const world_state *state, uint8_t key[MAX_KEY_BYTES])
{
    const heap_model *const model = &state->model;
    // With the blocks and the order of the lists, read_heap has settled every byte that is in use.
    const size_t block_bytes = model->block_count * sizeof(extent);
    const size_t listed_bytes = model->listed_count * sizeof(extent);
    const size_t stale_bytes = state->trial->counts_stale_bytes ? bytes_in(model->room) : 0;
    key[0] = (uint8_t)model->block_count;
    memcpy(key + 1, model->blocks, block_bytes);
    memcpy(key + 1 + block_bytes, model->listed, listed_bytes);
    memcpy(key + 1 + block_bytes + listed_bytes, (const uint8_t *)model->heap + model->room.start,
           stale_bytes);
    return 1 + block_bytes + listed_bytes + stale_bytes;
}

/// Makes the least heap that has the room, and takes the rest as its first block.
static void open_heap(world_state *state)
{
    const uint32_t room = state->trial->room;
    heap_model *const model = &state->model;
    state->memory_bytes = ALLOT_HEAP_MIN_BYTES - GRANULE;
    do {
        state->memory_bytes += GRANULE;
        model->heap = allot_heap_init(state->memory, state->memory_bytes);
    } while (allot_heap_largest_alloc(model->heap) + HEADER < room);
    const size_t whole = allot_heap_largest_alloc(model->heap) + HEADER;
    uint8_t *const first = allot_heap_alloc(model->heap, whole - HEADER);
    state->kept_bytes = whole - room;
    if (state->kept_bytes == 0) {
        allot_heap_free(model->heap, first);
    } else {
        assert_ptr_equal(allot_heap_realloc(model->heap, first, state->kept_bytes - HEADER), first);
    }
    const size_t end = (size_t)(first - (uint8_t *)model->heap) - HEADER + whole;
    model->room = (extent){(uint16_t)(end - room), (uint16_t)end};
    assert_null(read_heap(model));
}

exploration explore_heap(const heap_trial *trial)
{
    const size_t most_bytes = ALLOT_ROUND_UP(sizeof(world_state) + trial->room + 1024, 256);
    assert_true(most_bytes < UINT16_MAX && (!trial->counts_stale_bytes || trial->room <= 256));
    world_state *const state = (world_state *)fenced_memory(most_bytes);
    *state = (world_state){.trial = trial};
    while (trial->requests[state->request_count] != 0) {
        state->request_count++;
    }
    open_heap(state);
    return explore(&(world){state, sizeof *state + state->memory_bytes, count_moves, make_move,
                            probe, write_key});
}
