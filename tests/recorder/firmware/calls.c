// The C library's own allocator, through each of its entrances.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "console.h"
#include "kernel.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile size_t too_many_bytes = 3000000;
static const char *volatile text = "seven b";
static void *early;

CALLER __attribute__((constructor)) static void allocate_before_main(void)
{
    early = expect('a', malloc(1), 1, 0);
}

#define FREE(block) free(expect('f', block, 0, 0))

// NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI): on purpose
CALLER static void call_the_library(void)
{
    void *moving = expect('a', realloc(NULL, 10), 10, 0);
    void *fence = expect('a', calloc(3, 7), 21, 0);
    moving = expect('r', realloc(moving, 500), 500, 0);
    moving = expect('r', reallocarray(moving, 2, 10), 20, 0);
    moving = expect('r', reallocf(moving, 30), 30, 0);
    FREE(expect('a', memalign(64, 40), 40, 64));
    FREE(expect('a', strdup(text), 8, 0));
    FREE(expect('a', strndup(text, 3), 4, 0));
    expect('x', malloc(too_many_bytes), too_many_bytes, 0);
    spare_block = expect('a', malloc(50), 50, 0);
    vPortFree(expect('f', expect('a', pvPortMalloc(50), 50, 0), 0, 0));
#ifndef __PICOLIBC__
    _free_r(_REENT, expect('f', expect('a', _calloc_r(_REENT, 6, 10), 60, 0), 0, 0));
#endif
    // Only full newlib gives a block for this.
    void *nothing = realloc(expect('f', moving, 0, 0), 0);
    if (nothing != NULL) {
        FREE(expect('a', nothing, 0, 0));
    }
    FREE(fence);
    FREE(early);
    expect('x', NULL, too_many_bytes, 0);
}
// NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)

CALLER int main(void)
{
    record_to_console();
    // The library allocates for itself here.
    char *printed = NULL;
    say("printed", (unsigned)asprintf(&printed, "%300s", text));
    say("printed_block", (uintptr_t)printed);

    call_the_library();
    say("never_said", (uintptr_t)pvPortMalloc(too_many_bytes));
    return BOARD_FAILED;
}
