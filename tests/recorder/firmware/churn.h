/// Calls that soon give each address out again.
#ifndef ALLOT_TESTS_RECORDER_FIRMWARE_CHURN_H
#define ALLOT_TESTS_RECORDER_FIRMWARE_CHURN_H

#include <stdlib.h>

enum {
    CHURN_EVENTS = 5,
};

static inline void churn(size_t bytes)
{
    void *volatile block = malloc(bytes);
    void *volatile fence = malloc(1);
    block = realloc(block, 4 * bytes);
    free(fence);
    free(block);
}

#endif
