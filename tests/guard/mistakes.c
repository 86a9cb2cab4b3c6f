// usage: mistakes SUBJECT|each MISTAKE
// Makes one mistake, for a sanitizer to report. Without arguments, names the subjects.
#include "guard/fixture.h"

#include <allot/arena.h>
#include <allot/cache.h>
#include <allot/heap.h>

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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
    } else if (strcmp(mistake, "write_after_reset") == 0) {
        allot_arena_reset((allot_arena *)allocator.self);
        blocks[1][0] = 1;
    } else if (strcmp(mistake, "overrun_in_chunk") == 0) {
        ((volatile uint8_t *)allot_arena_alloc(allot_arena_create(allocator, 1024), 2000))[2000] =
            1;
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

/// In a process of its own, since Valgrind is slow to start. Returns 1 if that fails.
static int make_mistake_apart(const char *mistake)
{
    if (fork() == 0) {
        allocator = tested->open();
        static volatile int result;
        result = make_mistake(mistake);
        (void)result;
        _exit(0);
    }
    int status = 0;
    return wait(&status) > 0 && status == 0 ? 0 : 1;
}

int main(int argc, char **argv)
{
    subject_memory = static_memory;
    int failures = 0;
    for (tested = subjects; tested->name != NULL; tested++) {
        if (argc != 3) {
            puts(tested->name);
        } else if (strcmp(argv[1], tested->name) == 0 || strcmp(argv[1], "each") == 0) {
            failures += make_mistake_apart(argv[2]);
        }
    }
    return failures;
}
