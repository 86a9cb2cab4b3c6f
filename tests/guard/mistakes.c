// usage: mistakes SUBJECT MISTAKE
// Makes one mistake, for a sanitizer to report. Without arguments, names the subjects.
#include "guard/fixture.h"

#include <allot/cache.h>
#include <allot/heap.h>

#include <stdio.h>
#include <string.h>

/// The neighbours are live and the sizes are round, so that only a gap between blocks can tell.
__attribute__((noinline)) static int make_mistake(const char *mistake)
{
    volatile uint8_t *const blocks[] = {alloc_here(64), alloc_here(64), alloc_here(64),
                                        alloc_here(61)};
    if (strcmp(mistake, "overrun") == 0) {
        blocks[1][64] = 1;
    } else if (strcmp(mistake, "read_of_padding") == 0) {
        return blocks[3][61];
    } else if (strcmp(mistake, "underrun") == 0) {
        blocks[1][-1] = 1;
    } else if (strcmp(mistake, "read_after_free") == 0) {
        free_here((void *)blocks[1]);
        (void)alloc_here(64);
        return blocks[1][0];
    } else if (strcmp(mistake, "write_after_realloc") == 0) {
        (void)realloc_here((void *)blocks[1], 64, 80);
        blocks[1][0] = 1;
    } else if (strcmp(mistake, "overrun_of_local_heap") == 0) {
        uint8_t memory[4096];
        ((volatile uint8_t *)allot_heap_alloc(allot_heap_init(memory, sizeof memory), 64))[64] = 1;
    } else if (strcmp(mistake, "read_of_cached_object") == 0) {
        const allot_object_type type = {.bytes = 64};
        allot_cache *const cache = allot_cache_init(subject_memory(4096), 4096, &type, 4);
        uint8_t *const object = allot_cache_alloc(cache);
        allot_cache_free(cache, object);
        return *(volatile uint8_t *)object;
    } else if (strcmp(mistake, "uninitialised") == 0 && blocks[1][0] == 0) {
        puts("zero");
    }
    return 0;
}

/// As firmware's is. Valgrind is told more of such memory.
static uint8_t *static_memory(size_t bytes)
{
    _Alignas(64) static uint8_t memory[1 << 20];
    static size_t used;
    used += bytes;
    return memory + used - bytes;
}

int main(int argc, char **argv)
{
    subject_memory = static_memory;
    for (tested = subjects; tested->name != NULL; tested++) {
        if (argc != 3) {
            puts(tested->name);
        } else if (strcmp(argv[1], tested->name) == 0) {
            allocator = tested->open();
            static volatile int result;
            result = make_mistake(argv[2]);
            (void)result;
        }
    }
    return 0;
}
