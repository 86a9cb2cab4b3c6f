#include "support/support.h"

#include <stdio.h>
#include <string.h>

void *must_calloc(size_t count, size_t bytes)
{
    void *memory = calloc(count, bytes);
    if (memory == NULL) {
        err(EXIT_BROKEN, "cannot allocate %zu times %zu bytes", count, bytes);
    }
    return memory;
}

file_stem stem_of(const char *path)
{
    const char *const slash = strrchr(path, '/');
    const char *const file = slash == NULL ? path : slash + 1;
    file_stem stem;
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)strcspn(file, "."), file);
    return stem;
}
