#ifndef ALLOT_TESTS_ARENA_FIXTURE_H
#define ALLOT_TESTS_ARENA_FIXTURE_H

#include "support/accounts.h"
#include "support/testing.h"

#include <allot/arena.h>
#include <allot/heap.h>

enum {
    ARENA_BYTES = 4096,
    CHUNK_BYTES = 512,
};

/// An arena of ARENA_BYTES, which start at its handle.
allot_arena *fresh_arena(void);

/// Fails the test unless the walk, the statistics and the check all agree.
allot_stats assert_sound(allot_arena *arena);

/// Fails the test unless a rewind to `mark` is reported and leaves the state as it was.
void assert_stale(allot_arena *arena, allot_mark mark);

int run_alloc_tests(void);
int run_mark_tests(void);
int run_parent_tests(void);
int run_random_tests(void);

#endif
