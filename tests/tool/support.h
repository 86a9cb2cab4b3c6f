/// Scratch files, child processes and their answers. Files go in the working directory.
#ifndef ALLOT_TESTS_TOOL_SUPPORT_H
#define ALLOT_TESTS_TOOL_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define TRACE_PATH "input.trace"

/// In a heap of 8 KiB, the last line of each fails for the reason that it is named for.
extern const char exhausted_trace[];
extern const char fragmented_trace[];
extern const char passed_over_trace[];

void write_file(const char *path, const char *bytes, size_t count);

/// Up to 1 MiB of a file, which lasts until the next call.
uint8_t *read_file(const char *path, size_t *bytes);

/// Writes `text` to TRACE_PATH.
void write_trace(const char *text);

typedef struct outcome {
    int status;
    char out[8192];
    char err[8192];
} outcome;

/// Runs `argv`, which ends in NULL, with standard input from `in_path` and output to `out_path`.
outcome run_redirected(const char *in_path, const char *out_path, const char *const *argv);

#define RUN(...) run_redirected("/dev/null", "out.txt", (const char *[]){__VA_ARGS__, NULL})

void assert_contains(const char *text, const char *part);

/// The run printed `part` and no error, and exited with `status`.
void assert_answer(outcome result, int status, const char *part);

/// The run printed only an error, which holds `part`, and exited with 2.
void assert_error(outcome result, const char *part);

/// The JSON that the run printed, with no error and this `status`, for the caller to release.
json_t *json_of(outcome result, int status);

/// Both fail the test unless `key` has a value of that type.
json_int_t integer_at(const json_t *object, const char *key);
const char *string_at(const json_t *object, const char *key);

/// The next number of the sequence that `*seed` stands for, below `limit`.
uint32_t next_random(uint32_t *seed, uint32_t limit);

#endif
