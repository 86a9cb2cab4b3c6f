/// Text from a file, made safe to print.
#ifndef ALLOT_TOOL_BASE_ESCAPE_H
#define ALLOT_TOOL_BASE_ESCAPE_H

#include <stdio.h>

/// Copies as much of `text` as fits in `room`, which is not 0, with each byte that is not printable
/// ASCII written as \xNN. Returns the place of the final NUL.
static inline char *escape_text(char *out, size_t room, const char *text, size_t length)
{
    size_t used = 0;
    out[0] = '\0';
    for (size_t i = 0; i < length && used + sizeof "\\xff" <= room; i++) {
        const unsigned char byte = (unsigned char)text[i];
        used += (size_t)snprintf(out + used, sizeof "\\xff",
                                 byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    return out + used;
}

#endif
