/// What the tests of the guards share.
#ifndef ALLOT_TESTS_GUARD_FIXTURE_H
#define ALLOT_TESTS_GUARD_FIXTURE_H

#include "guard/sites.h"
#include "guard/subjects.h"
#include "support/testing.h"

#include <allot/check.h>
#include <allot/guard.h>
#include <allot/leaks.h>
#include <allot/owners.h>

/// The subject of the tests that are running, and an allocator of it that each test gets anew.
extern const subject *tested;
extern allot_allocator allocator;

/// For a test that makes its own.
#define GUARD_PROMISE(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, start_guard_promise, finish_promise)
int start_guard_promise(void **state);

#define SUBJECT_PROMISE(test) cmocka_unit_test_setup_teardown(test, open_subject, finish_promise)
int open_subject(void **state);

/// Runs `tests` on each subject, and returns how many failed.
#define RUN_ON_SUBJECTS(tests) run_on_subjects(tests, COUNT_OF(tests))
int run_on_subjects(const struct CMUnitTest *tests, size_t count);

/// Ends a test at the point where it goes on to make mistakes, if a sanitizer would stop it.
#define END_IF_SANITIZED()                                                                         \
    if (ALLOT_SANITIZER || ALLOT_VALGRIND) {                                                       \
        return;                                                                                    \
    }

/// Skips a test that is all mistakes, if a sanitizer would stop it.
void needs_no_sanitizer(void);

/// Skips a test of the quarantine, or of reusing freed blocks, on an arena.
void needs_reuse(void);

/// What allot_current_owner gives this thread.
extern _Thread_local uint8_t current_owner;

/// Calls from places that the tests can tell again.
uint8_t *alloc_here(size_t bytes);
uint8_t *alloc_elsewhere(size_t bytes);
uint8_t *realloc_here(void *block, size_t old_bytes, size_t bytes);
void free_here(void *block);

/// Claims the one report since the last claim, which must be of this kind.
allot_report claim_report(allot_fault fault);

/// The same, and the one call of allot_on_fault that went with it.
allot_report claim_fault(allot_fault fault, const void *pointer);

/// Of a live block.
allot_label label_of(const void *block);

bool whole_check(void);

int test_arena(void);
int test_cache(void);
int test_damage(void);
int test_heap(void);
int test_leaks(void);
int test_owners(void);
int test_pool(void);
int test_slab(void);
int test_threads(void);
int test_use(void);

#endif
