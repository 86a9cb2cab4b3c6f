/// cmocka, and what every test of the library shares.
#ifndef ALLOT_TESTS_SUPPORT_TESTING_H
#define ALLOT_TESTS_SUPPORT_TESTING_H

#include "lock_watch.h"
#include "random.h"

#include <allot/heap.h>
#include <allot/hooks.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/// A test that starts with no reports, and fails if it leaves a fault unclaimed or a lock held.
#define PROMISE(test) cmocka_unit_test_setup_teardown(test, start_promise, finish_promise)
int start_promise(void **state);
int finish_promise(void **state);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Skips a test of what ALLOT_CHECKS=0 does not promise.
void needs_checks(void);

/// What the hooks have been told.
typedef struct reports {
    unsigned faults;
    allot_fault fault;
    const void *pointer;
    unsigned shortages;
    size_t shortage_bytes;
    const void *allocator;
} reports;

/// Returns the reports since the last call, and claims them.
reports take_reports(void);

/// Claims the reports, which must hold exactly this fault.
void assert_one_fault(allot_fault fault, const void *pointer);

/// Dirty memory that ends where unreadable memory begins, and lasts until the test ends. With a
/// size that is a multiple of 4096, unreadable memory lies before it too.
uint8_t *fenced_memory(size_t bytes);

/// A heap in all of such memory. Inline, for the tests that link no heap.
static inline allot_heap *fenced_heap(size_t bytes)
{
    allot_heap *const heap = allot_heap_init(fenced_memory(bytes), bytes);
    assert_non_null(heap);
    return heap;
}

/// An address from which `bytes` would wrap round. Nothing may be read there.
void *wrapping_memory(size_t bytes);

/// A copy of some memory, which lasts until the test ends.
typedef struct snapshot {
    const void *memory;
    const void *copy;
    size_t bytes;
} snapshot;

snapshot take_snapshot(const void *memory, size_t bytes);
void assert_unchanged(const snapshot *before);

/// Fills a block with bytes that depend on `seed` and on their position.
void fill_pattern(void *block, size_t bytes, uint32_t seed);
bool has_pattern(const void *block, size_t bytes, uint32_t seed);

/// Visitors for a walk. The second adds one to the int at `visits`.
bool see_nothing(const allot_block *block, void *context);
bool stop_at_once(const allot_block *block, void *visits);

/// Runs `handler` once, as an interrupt would, at the unlock that follows `unlocks` others.
/// after_unlock is NULL from then on.
void interrupt_after_unlocks(unsigned unlocks, void (*handler)(void));

#endif
