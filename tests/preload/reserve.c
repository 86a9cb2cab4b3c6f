// Prints the reserve in MiB, and whether it is locked. It allocates before libc has its
// environment.
#include "adapters/preload/allot_malloc.h"

#include <stdio.h>
#include <stdlib.h>

static void *early_block;

static void allocate_early(void)
{
    early_block = malloc(100);
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = allocate_early;

int main(void)
{
    const allot_reserve reserve = allot_malloc_reserve();
    free(early_block);
    printf("%zu %s\n", reserve.bytes >> 20, reserve.lock_error == 0 ? "locked" : "unlocked");
    return early_block == NULL;
}
