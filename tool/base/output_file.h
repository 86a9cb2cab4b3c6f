/// A file that a command writes: whole or not at all, and never over one of its inputs.
#ifndef ALLOT_TOOL_BASE_OUTPUT_FILE_H
#define ALLOT_TOOL_BASE_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

/// False, once the cause is printed, if `path` is the file `input` under any name. `input` may be
/// "-" for standard input. Either may be NULL.
bool output_file_spares(const char *program, const char *path, const char *input);

/// Returns false, with errno set, if it cannot get at the content. A write error is left in `out`.
typedef bool output_writer(FILE *out, const void *content);

/// On failure prints the cause, and leaves any file at `path` as it was.
bool output_file_write(const char *program, const char *path, output_writer *writer,
                       const void *content);

#endif
