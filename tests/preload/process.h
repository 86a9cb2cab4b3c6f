/// For tests of a whole process, with liballot-malloc as its malloc.
#ifndef ALLOT_TESTS_PRELOAD_PROCESS_H
#define ALLOT_TESTS_PRELOAD_PROCESS_H

#include "support/random.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIB ((size_t)1 << 20)

/// For a child or a thread, where cmocka's assertions do not work: says where, and exits with 1.
#define REQUIRE(condition) ((condition) ? (void)0 : fail_process(__LINE__, #condition))
_Noreturn void fail_process(int line, const char *condition);

typedef struct ending {
    int status;       ///< As from waitpid.
    char errors[400]; ///< Its standard error.
} ending;

/// Runs `work` in a forked child, which exits with 0 if that returns.
ending run_in_child(void (*work)(void));

/// Fails the test, showing what the child said, unless `work` returns.
void assert_child_succeeds(void (*work)(void));

size_t resident_bytes(void);
size_t mapped_bytes(void);

pthread_t start_thread(void *(*run)(void *), void *argument);
void *join_thread(pthread_t thread);

/// A block of at least 8 bytes that says its size and can be verified, and its verified release.
void *make_sealed(size_t bytes);
void free_sealed(void *block);

int run_tests_for_either_mode(void);
int run_family_tests(void);
int run_system_tests(void);
int run_thread_tests(void);

#endif
