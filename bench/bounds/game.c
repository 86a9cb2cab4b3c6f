#include "bounds/game.h"

#include "engine/allocators.h"

#include <err.h>
#include <stdlib.h>

enum {
    BASE_ALIGNMENT = 4096
};

/// The number of classes if there is none for `bytes`.
static size_t class_for(const typed_limits *limits, uint64_t bytes)
{
    size_t class = 0;
    while (class < limits->class_count && limits->classes[class].bytes < bytes) {
        class ++;
    }
    return class;
}

/// A block of the heap goes on counting in its class, whatever realloc makes of it.
static void count_piece(game *self, piece counted, int change)
{
    const typed_limits *const limits = &self->rules->limits;
    self->live_bytes += (uint64_t)change * counted.bytes;
    if (limits->class_count != 0) {
        self->in_class[class_for(limits, counted.bytes)] += (uint64_t)change;
        if (counted.heap_bytes > counted.bytes) {
            self->in_class[class_for(limits, counted.heap_bytes)] += (uint64_t)change;
        }
    }
}

/// Counts `wanted` beside all that is live, unless that breaks a limit.
static bool admit(game *self, piece wanted, uint64_t alignment)
{
    const typed_limits *const limits = &self->rules->limits;
    const heap_limits totals = limits->totals;
    if (self->is_won || self->vacant_count == 0 || wanted.bytes < totals.smallest ||
        wanted.bytes > totals.largest || alignment > greater_of(totals.alignment, 1)) {
        return false;
    }
    count_piece(self, wanted, 1);
    bool is_within = self->live_bytes <= totals.peak_bytes;
    for (size_t i = 0; i < limits->class_count; i++) {
        is_within = is_within && self->in_class[i] <= limits->classes[i].count;
    }
    if (!is_within) {
        count_piece(self, wanted, -1);
    }
    return is_within;
}

/// An alloc if `held` is vacant.
static bool request(game *self, piece *held, uint64_t bytes, uint64_t alignment)
{
    piece wanted = {NULL, bytes, bytes > ALLOT_SLAB_MAX_SLOT_BYTES ? bytes : held->heap_bytes};
    if (!admit(self, wanted, alignment)) {
        return false;
    }
    const allot_allocator calls = self->calls;
    const size_t asked = greater_of(alignment, self->rules->setup.target.alignment);
    const uint32_t steps = self->rules->steps;
    if (steps != 0) {
        wanted.address =
            calls.operations->alloc(calls.self, asked, allot_heap_step_up(steps, bytes));
        calls.operations->free(calls.self, wanted.address != NULL ? held->address : NULL);
    } else if (held->address == NULL) {
        wanted.address = calls.operations->alloc(calls.self, asked, bytes);
    } else {
        wanted.address =
            calls.operations->realloc(calls.self, held->address, held->bytes, asked, bytes);
    }
    if (held->address != NULL) {
        count_piece(self, *held, -1);
    }
    self->is_won = wanted.address == NULL;
    *held = self->is_won ? *held : wanted;
    return !self->is_won;
}

piece *game_alloc(game *self, uint64_t bytes, uint64_t alignment)
{
    piece made = {NULL, 0, 0};
    if (!request(self, &made, bytes, alignment)) {
        return NULL;
    }
    piece *const held = self->vacant[--self->vacant_count];
    *held = made;
    return held;
}

bool game_realloc(game *self, piece *held, uint64_t bytes, uint64_t alignment)
{
    return request(self, held, bytes, alignment);
}

void game_free(game *self, piece *held)
{
    if (held != NULL) {
        self->calls.operations->free(self->calls.self, held->address);
        count_piece(self, *held, -1);
        *held = (piece){NULL, 0, 0};
        self->vacant[self->vacant_count++] = held;
    }
}

bool game_is_won(const rules *given, strategy *play, size_t heap_bytes)
{
    const size_t blocks = given->limits.totals.blocks;
    const size_t bytes = heap_bytes + allocator_pool_bytes(&given->setup) + ENGINE_MAX_ALIGNMENT;
    game self = {
        .rules = given,
        .memory = malloc(bytes + (size_t)2 * BASE_ALIGNMENT),
        .pieces = calloc(blocks, sizeof(piece)),
        .vacant = calloc(blocks, sizeof(piece *)),
    };
    if (self.memory == NULL || self.pieces == NULL || self.vacant == NULL) {
        err(2, "a heap of %zu bytes", heap_bytes);
    }
    for (; self.vacant_count < blocks; self.vacant_count++) {
        self.vacant[self.vacant_count] = &self.pieces[self.vacant_count];
    }
    const size_t lead = (given->setup.address - (uintptr_t)self.memory) % BASE_ALIGNMENT;
    const engine_memory memory = {self.memory + lead, heap_bytes};
    self.calls = allocator_build(&given->setup)->open(&given->setup, memory).calls;
    self.is_won = self.calls.self == NULL;
    if (!self.is_won) {
        play(&self);
    }
    free(self.memory);
    free(self.pieces);
    free(self.vacant);
    return self.is_won;
}

size_t game_largest_won(const rules *given, strategy *play, size_t heap_bytes)
{
    size_t won = 0;
    for (size_t lost = heap_bytes; lost - won > 1 + heap_bytes / 10000;) {
        const size_t middle = won + (lost - won) / 2;
        // A strategy can trip over the odd bytes at the heap's end, so it gets a few tries.
        const size_t nudge = 1 + given->limits.totals.largest / 3;
        for (size_t size = middle; won < middle && size < lesser_of(lost, middle + 4 * nudge);
             size += nudge) {
            won = game_is_won(given, play, size) ? size : won;
        }
        lost = won < middle ? middle : lost;
    }
    return won;
}
