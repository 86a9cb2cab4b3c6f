#include "support/support.h"

void *must_calloc(size_t count, size_t bytes)
{
    void *memory = calloc(count, bytes);
    if (memory == NULL) {
        err(EXIT_BROKEN, "cannot allocate %zu times %zu bytes", count, bytes);
    }
    return memory;
}
