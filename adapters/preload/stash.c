#include "adapters/preload/stash.h"

#include "local/engine.h"

enum {
    LEAST_STASHED_LOG2 = 12,
    /// Just short of the blocks that are mappings of their own.
    MOST_STASHED_BYTES = 480 << 10,
    SHELVES_IN_A_DOUBLING = 8,
    SHELF_COUNT = 7 * SHELVES_IN_A_DOUBLING,
    /// A stash holds at most this, and a share of what its thread holds. So it shrinks with that.
    BASE_ALLOWANCE_BYTES = MOST_STASHED_BYTES,
    ALLOWANCE_SHARE = 8,
    /// And at most a share of all that has been freed, so that a thread which seldom frees a large
    /// block strands none.
    EARNED_SHARE = 64,
    MOST_EARNED_BYTES = 16 << 20,
};

/// The link lies in the header's padding, out of the way of a write after the free.
typedef struct ALLOT_MAY_ALIAS stashed {
    local_chunk chunk;
    struct stashed *below;
} stashed;

_Static_assert(sizeof(stashed) <= LOCAL_HEADER_BYTES, "the header has room");

static _Thread_local struct {
    stashed *shelves[SHELF_COUNT]; ///< Stacks, by the room after the header.
    uint32_t earned_bytes;
    uint32_t rover; ///< The shelf that last gave way.
} stash;

static bool has_shelf(size_t bytes)
{
    return bytes >> LEAST_STASHED_LOG2 != 0 && bytes <= MOST_STASHED_BYTES;
}

static uint32_t shelf_for(size_t bytes)
{
    const uint32_t doublings = 31U - leading_zeros((uint32_t)bytes);
    const uint32_t part = (uint32_t)bytes * SHELVES_IN_A_DOUBLING >> doublings;
    return (doublings - LEAST_STASHED_LOG2 - 1U) * SHELVES_IN_A_DOUBLING + part;
}

static size_t least_room_on(uint32_t shelf)
{
    const size_t first = (size_t)1 << (LEAST_STASHED_LOG2 + shelf / SHELVES_IN_A_DOUBLING);
    return first + first / SHELVES_IN_A_DOUBLING * (shelf % SHELVES_IN_A_DOUBLING);
}

static void add_stashed(allot_local *own, size_t bytes)
{
    shared_poke(&own->stashed_bytes, shared_peek(&own->stashed_bytes) + bytes);
}

static local_chunk *unshelve(allot_local *own, uint32_t shelf)
{
    stashed *const top = stash.shelves[shelf];
    if (ALLOT_UNLIKELY(!local_is_sealed(&top->chunk))) {
        allot_on_fault(ALLOT_FAULT_DAMAGE, own, top);
    }
    stash.shelves[shelf] = top->below;
    add_stashed(own, 0U - top->chunk.bytes);
    return &top->chunk;
}

void *stash_take(allot_local *own, size_t *bytes, size_t alignment)
{
    const size_t slack = local_slack_for(alignment);
    const size_t room = *bytes + slack;
    if (*bytes > MOST_STASHED_BYTES || !has_shelf(room) || room > stash.earned_bytes) {
        return NULL;
    }
    const uint32_t shelf = shelf_for(room) + (least_room_on(shelf_for(room)) < room ? 1U : 0U);
    const stashed *const top = stash.shelves[shelf];
    if (top == NULL || local_usable_bytes(&top->chunk) < *bytes ||
        padding_to(top->chunk.first, alignment) != 0) {
        *bytes = least_room_on(shelf) - slack;
        return NULL;
    }
    local_chunk *const chunk = unshelve(own, shelf);
    chunk->large_mark = LOCAL_MARK_LIVE;
    return pointer_to(chunk->first);
}

/// The shelves give way in turn, so that sizes which are no longer asked for go.
static void shrink_stash(allot_local *own, size_t most_bytes)
{
    while (shared_peek(&own->stashed_bytes) > most_bytes) {
        stash.rover = stash.rover + 1U < SHELF_COUNT ? stash.rover + 1U : 0U;
        if (stash.shelves[stash.rover] != NULL) {
            allot_local_release(own->group, unshelve(own, stash.rover));
        }
    }
}

bool stash_put(allot_local *own, local_chunk *chunk)
{
    const size_t bytes = chunk->bytes - LOCAL_HEADER_BYTES;
    if (!has_shelf(bytes)) {
        return false;
    }
    if (stash.earned_bytes < MOST_EARNED_BYTES) {
        stash.earned_bytes += (uint32_t)(bytes / EARNED_SHARE);
    }
    const size_t share = BASE_ALLOWANCE_BYTES + shared_peek(&own->held_bytes) / ALLOWANCE_SHARE;
    const size_t allowance = share < stash.earned_bytes ? share : stash.earned_bytes;
    if (chunk->bytes > allowance) {
        return false;
    }
    shrink_stash(own, allowance - chunk->bytes);
    stashed *const entry = (stashed *)chunk;
    stashed **const shelf = &stash.shelves[shelf_for(bytes)];
    chunk->large_mark = LOCAL_MARK_FREE;
    entry->below = *shelf;
    *shelf = entry;
    add_stashed(own, chunk->bytes);
    return true;
}

bool stash_empty(allot_local *own)
{
    const bool has_any = shared_peek(&own->stashed_bytes) != 0;
    shrink_stash(own, 0);
    return has_any;
}
