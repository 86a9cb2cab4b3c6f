/// An adversary's calls on a real allocator, under a referee that refuses any beyond the limits.
#ifndef BENCH_BOUNDS_GAME_H
#define BENCH_BOUNDS_GAME_H

#include "bound/limits.h"

typedef struct rules {
    /// The heap, or planned pools before it. The address only says how far off alignment it starts.
    allocator_setup setup;
    typed_limits limits; ///< None of the totals is ALLOT_UNLIMITED.
    /// Unless 0, requests go through allot_heap_step_up, and a realloc is an alloc and a free.
    uint32_t steps;
} rules;

typedef struct piece {
    unsigned char *address; ///< NULL while it is vacant.
    uint64_t bytes;
    uint64_t heap_bytes; ///< What it had when it last was too large for any pool, or 0.
} piece;

typedef struct game {
    const rules *rules;
    allot_allocator calls;
    unsigned char *memory;
    piece *pieces; ///< As many as there may be blocks.
    piece **vacant;
    size_t vacant_count;
    uint64_t live_bytes;
    uint64_t in_class[ALLOT_SLAB_MAX_ROWS];
    bool is_won; ///< A request within the limits has failed.
} game;

// A request gives NULL or false if the referee refuses it, if it fails, or once the game is won.
// An alignment of 1 asks for none.

piece *game_alloc(game *self, uint64_t bytes, uint64_t alignment);
bool game_realloc(game *self, piece *held, uint64_t bytes, uint64_t alignment);

/// NULL is ignored.
void game_free(game *self, piece *held);

typedef void strategy(game *self);

/// Whether `play` makes a request fail in a heap of `heap_bytes`.
bool game_is_won(const rules *given, strategy *play, size_t heap_bytes);

/// A heap below `heap_bytes` in which `play` wins, as large as bisection finds. 0 if there is none.
size_t game_largest_won(const rules *given, strategy *play, size_t heap_bytes);

#endif
