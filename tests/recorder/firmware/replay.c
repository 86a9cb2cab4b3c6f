// Seeded calls to a heap that is often full.
#include "console.h"

static char memory[20003];

static uint32_t next_below(uint32_t limit)
{
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U;
    return (state >> 8) % limit;
}

int main(void)
{
    allot_heap *heap = allot_heap_init(memory + 3, sizeof memory - 3);
    record_to_console();
    say("check_level", ALLOT_CHECKS);
    void *blocks[64] = {0};
    for (int i = 0; i < 3000; i++) {
        void **block = &blocks[next_below(64)];
        const size_t bytes = next_below(4U << next_below(11));
        const bool takes_rarer_way = next_below(3) == 0;
        if (*block == NULL) {
            *block = takes_rarer_way ? allot_heap_aligned_alloc(heap, 1U << next_below(9), bytes)
                                     : allot_heap_calloc(heap, 1, bytes);
        } else if (takes_rarer_way) {
            void *resized = allot_heap_realloc(heap, *block, bytes);
            *block = resized != NULL ? resized : *block;
        } else {
            allot_heap_free(heap, *block);
            *block = NULL;
        }
    }
    return finish_recording();
}
