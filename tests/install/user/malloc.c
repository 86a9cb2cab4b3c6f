// Exits with 0 if liballot-malloc is the program's malloc.
#include <allot_malloc.h>

#include <stdbool.h>
#include <stdlib.h>

int main(void)
{
    void *const block = malloc(80);
    const bool is_served = block != NULL && allot_malloc_reserve != NULL;
    free(block);
    return is_served ? 0 : 1;
}
