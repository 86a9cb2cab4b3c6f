#include "base/array.h"

#include "base/status.h"

#include <stdio.h>
#include <stdlib.h>

void *memory_required(void *memory)
{
    if (memory == NULL) {
        fputs("allot: this computer has too little memory\n", stderr);
        exit(COMMAND_ERROR);
    }
    return memory;
}

void *array_resize(void *items, size_t count, size_t item_bytes)
{
    return memory_required(realloc(items, (count == 0 ? 1 : count) * item_bytes));
}

void *array_of_zeros(size_t count, size_t item_bytes)
{
    return memory_required(calloc(count == 0 ? 1 : count, item_bytes));
}
