#ifndef ALLOT_TESTS_SLAB_FIXTURE_H
#define ALLOT_TESTS_SLAB_FIXTURE_H

#include "support/accounts.h"
#include "support/testing.h"

#include <allot/cache.h>
#include <allot/slab.h>

enum {
    STEP = ALLOT_SLAB_SLOT_BYTES(1),
    HEAP_BYTES = 1 << 18,
};

typedef struct fixture {
    allot_slab *slab;
    allot_heap *heap;
    uint8_t *memory; ///< Where the slab's pages lie.
    size_t bytes;
} fixture;

fixture growing_slab(size_t heap_bytes);
fixture fixed_slab(const allot_slab_row *rows, size_t row_count, allot_heap *heap);

/// Allocates, and fails the test if it cannot.
uint8_t *must_alloc(allot_slab *slab, size_t bytes);

/// Fails the test unless the walk, the statistics, which it returns, and the check all agree.
allot_stats assert_sound(allot_slab *slab);

int run_growing_tests(void);
int run_fixed_tests(void);
int run_cache_tests(void);
int run_fault_tests(void);
int run_random_tests(void);

#endif
