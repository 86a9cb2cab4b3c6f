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

typedef struct output_file {
    const char *path;
    output_writer *writer;
    const void *content;
} output_file;

/// Writes them all in full before any takes its place. On failure prints the cause.
bool output_files_write(const char *program, const output_file *files, size_t count);

/// On failure prints the cause, and leaves any file at `path` as it was.
static inline bool output_file_write(const char *program, const char *path, output_writer *writer,
                                     const void *content)
{
    return output_files_write(program, &(output_file){path, writer, content}, 1);
}

#endif
