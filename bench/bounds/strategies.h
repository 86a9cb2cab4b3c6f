/// Ways to make a request fail. Each sees where its blocks lie.
#ifndef BENCH_BOUNDS_STRATEGIES_H
#define BENCH_BOUNDS_STRATEGIES_H

#include "bounds/game.h"

/// Robson's: fill up with one size, free all that leaves no hole for twice that size, and go on.
void play_robson(game *self);

/// Aimed at the heap's search: a comb of small blocks, whose every gap is the largest that the
/// greatest request passes over. It calls only alloc and free, and has no effect below 256 bytes.
void play_comb(game *self);

/// The same comb, at any size, cut to measure with realloc.
void play_comb_with_realloc(game *self);

/// Seeded calls of every kind, at the edge of the limits.
void play_at_random(game *self);

#endif
