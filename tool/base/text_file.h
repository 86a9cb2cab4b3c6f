/// Small text files that people edit, read whole.
#ifndef ALLOT_TOOL_BASE_TEXT_FILE_H
#define ALLOT_TOOL_BASE_TEXT_FILE_H

#include <stddef.h>
#include <string.h>

#define TEXT_FILE_MAX_BYTES (1U << 20)

typedef struct text_file {
    char *text; ///< Ends in a NUL, and may hold others. The caller frees it, after a failure too.
    size_t bytes;
} text_file;

/// Returns NULL, or the cause of a failure.
const char *text_file_read(const char *path, text_file *file);

/// The length of the UTF-8 byte order mark at the start of `text`: 0 if there is none.
static inline size_t byte_order_mark_bytes(const void *text, size_t bytes)
{
    return bytes >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

#endif
