#ifndef ALLOT_TESTS_LOCAL_FIXTURE_H
#define ALLOT_TESTS_LOCAL_FIXTURE_H

#include "support/accounts.h"
#include "support/testing.h"

#include <allot/local.h>

enum {
    HEAP_BYTES = 1 << 18,
    /// In a heap of that size.
    LARGEST_SLOT = 256,
    MOST_CHUNK_BYTES = 8 * LARGEST_SLOT + 512,
};

/// One thread plays two, in turns.
typedef struct fixture {
    uint8_t *memory;
    allot_heap *heap;
    allot_local_group *group;
    allot_local *own;
    allot_local *other;
} fixture;

fixture two_locals(size_t heap_bytes);

/// Allocates, and fails the test if it cannot.
uint8_t *must_alloc(allot_local *local, size_t bytes);

size_t held_by(const allot_local *local);
size_t taken_by(const allot_local *local);

/// Fails the test unless the walk, the statistics, which it returns, and the check all agree.
allot_stats assert_sound(allot_local *local);

/// Both locals leave. Fails the test unless the group can then be destroyed, and empties the heap.
void assert_leaves_no_trace(const fixture *f);

int run_call_tests(void);
int run_sharing_tests(void);
int run_fault_tests(void);

#endif
