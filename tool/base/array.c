#include "base/array.h"

#include "base/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void out_of_memory(void)
{
    // A terminal may be showing a line of progress.
    fprintf(stderr, "%sallot: this computer has too little memory\n",
            isatty(STDERR_FILENO) ? "\n" : "");
    exit(COMMAND_ERROR);
}

void *memory_required(void *memory)
{
    if (memory == NULL) {
        out_of_memory();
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
