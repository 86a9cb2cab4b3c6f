/// What the tests of `allot inspect` share.
#ifndef ALLOT_TESTS_INSPECT_FIXTURE_H
#define ALLOT_TESTS_INSPECT_FIXTURE_H

#include "../tool/support.h"

#include "dump/examine.h"

#include <allot/heap.h>

/// Each file's tests.
int run_file_tests(void);
int run_verdict_tests(void);
int run_damage_tests(void);
int run_nesting_tests(void);
int run_kernel_tests(void);
int run_mid_call_tests(void);
int run_gdb_tests(void);
int run_guard_tests(void);

/// The memory of an imaginary target: pointers that it keeps, and room for allocators.
typedef struct target_ram {
    void *roots[64];
    _Alignas(64) uint8_t bytes[16384];
} target_ram;

extern target_ram ram;

/// A test that starts with `ram` dirty and without pointers.
#define PROMISE(test) cmocka_unit_test_setup_teardown(test, reset_ram, release_findings)
int reset_ram(void **state);
int release_findings(void **state);

/// A heap of all of `ram`, to which the last root points.
allot_heap *open_heap(void);

/// Examines a copy of `bytes` at `contents`, as if it were from `address`. The findings last until
/// the next call. NULL if the dump is refused.
const dump_findings *examine_bytes(const void *contents, size_t bytes, target_address address,
                                   elf_program *program, examine_options options);

/// Examines `ram`, as all that the target has.
const dump_findings *examine_ram(void);

/// Fails the test unless an allocator has this handle.
const found_allocator *allocator_at(const dump_findings *found, const void *handle);

target_address address_of(const void *pointer);

void write_ram(const char *path);

/// The JSON that the last RUN printed. It lasts until the next call.
const json_t *printed_json(void);

/// Of that JSON.
const json_t *first_allocator(void);

target_address address_at(const json_t *object, const char *key);

/// The first arguments of a RUN of gdb.
#define GDB "/usr/bin/env", "timeout", "60", "gdb-multiarch", "-nx", "-batch"

#define FIXTURES SOURCE_DIR "/tests/inspect/fixtures/"

#endif
