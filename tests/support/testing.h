/// cmocka, and what every test of the library shares.
#ifndef ALLOT_TESTS_SUPPORT_TESTING_H
#define ALLOT_TESTS_SUPPORT_TESTING_H

#include "lock_watch.h"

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

/// The next number of the sequence that a nonzero `*seed` stands for, below `limit`.
uint32_t random_below(uint32_t *seed, uint32_t limit);

/// A size below 2 to the power of `bits`, each magnitude as likely as the others.
size_t random_size(uint32_t *seed, uint32_t bits);

#endif
