/// Makes glibc write each kind of line that an mtrace log has.
#include <mcheck.h>
#include <stdint.h>
#include <stdlib.h>

/// Volatile, so that the compiler leaves every call in.
static void *volatile blocks[4];
static volatile size_t sizes[] = {0, SIZE_MAX / 4};

int main(void)
{
    blocks[0] = malloc(5);
    mtrace();
    blocks[1] = malloc(100);
    blocks[2] = malloc(sizes[0]);
    blocks[1] = realloc(blocks[1], 5000);
    blocks[3] = malloc(sizes[1]);
    blocks[3] = realloc(blocks[1], sizes[1]);
    free(blocks[0]);
    free(blocks[1]);      // NOLINT(clang-analyzer-unix.Malloc): the realloc above always fails.
#line 100 "<img src=x>.c" // A name that a page has to keep as text.
    blocks[0] = calloc(3, 7);
    muntrace();
    return 0;
}
