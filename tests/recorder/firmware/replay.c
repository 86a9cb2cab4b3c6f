// Seeded calls to a heap that is often full.
#include "console.h"
#include "support/random.h"

static char memory[20003];

int main(void)
{
    allot_heap *heap = allot_heap_init(memory + 3, sizeof memory - 3);
    record_to_console();
    say("check_level", ALLOT_CHECKS);
    void *blocks[64] = {0};
    uint32_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        void **block = &blocks[random_below(&seed, 64)];
        const size_t bytes = random_below(&seed, 4U << random_below(&seed, 11));
        const bool takes_rarer_way = random_below(&seed, 3) == 0;
        if (*block == NULL) {
            *block = takes_rarer_way
                         ? allot_heap_aligned_alloc(heap, 1U << random_below(&seed, 9), bytes)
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
