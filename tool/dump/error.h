/// Why a dump gives no answer.
#ifndef ALLOT_TOOL_DUMP_ERROR_H
#define ALLOT_TOOL_DUMP_ERROR_H

#include <stdbool.h>
#include <stdio.h>

typedef struct dump_error {
    const char *path; ///< The file at fault, or NULL.
    size_t line;      ///< 0 if it has none.
    char cause[400];
} dump_error;

/// Sets the error's cause as printf would. Is false: `return DUMP_FAIL(...)`.
#define DUMP_FAIL(error, ...) (snprintf((error)->cause, sizeof(error)->cause, __VA_ARGS__), false)

#endif
