// The longest paths need a young heap, whose lists have one block each and whose low-water mark
// still falls, with as many regions as it can have, and blocks of very unequal sizes.
#include "wcet/longest_paths.h"

#include "support/support.h"

#include <allot/heap.h>

enum {
    REGION_STRIDE = 256 * 1024,
    SLOTS = 24,
    CALLS_PER_HEAP = 100,
};

const char *const heap_functions[HEAP_FUNCTIONS] = {"allot_heap_alloc", "allot_heap_free"};

typedef struct search {
    core *target;
    uint32_t functions[HEAP_FUNCTIONS];
    seeded_random random;
    observed *worst;
} search;

/// Below 2 to the `most_bits`, with each length from `least_bits` as likely as the next.
static uint32_t random_size(search *self, uint32_t least_bits, uint32_t most_bits)
{
    const uint32_t bits = least_bits + random_below(&self->random, most_bits - least_bits + 1);
    return random_below(&self->random, 1U << bits);
}

static uint32_t make_heap(search *self, uint32_t size_bits)
{
    const uint32_t regions = random_below(&self->random, 4) == 0 ? 1 : ALLOT_HEAP_MAX_REGIONS;
    const uint32_t first = random_below(&self->random, ALLOT_HEAP_MAX_REGIONS);
    uint32_t heap = 0;
    for (uint32_t i = 0; i < regions; i++) {
        const uint32_t start = CORE_RAM + (first + i) % ALLOT_HEAP_MAX_REGIONS * REGION_STRIDE;
        const uint32_t bytes = 1024 + random_size(self, size_bits, size_bits + 2);
        if (i == 0) {
            heap =
                core_call_named(self->target, "allot_heap_init", (core_arguments){{start, bytes}})
                    .value;
        } else {
            core_call_named(self->target, "allot_heap_add_region",
                            (core_arguments){{heap, start, bytes}});
        }
    }
    return heap;
}

static uint32_t call(search *self, size_t function, uint32_t heap, uint32_t argument)
{
    const core_result result =
        core_call(self->target, self->functions[function], (core_arguments){{heap, argument}});
    observe(&self->worst[function], result);
    return result.value;
}

/// The time of a refused free is outside the bounds, but its stack and masked time are not.
static void free_before_damage(search *self, uint32_t heap, uint32_t block, uint32_t bytes)
{
    uint8_t *next_header = core_memory(self->target, block - 4 + (bytes + 11) / 8 * 8, 4);
    observed *worst = &self->worst[HEAP_FREE];
    const cost time = worst->time;
    next_header[3] ^= 0x40;
    call(self, HEAP_FREE, heap, block);
    worst->time = time;
}

static void use_one_heap(search *self)
{
    const uint32_t size_bits = 8 + random_below(&self->random, 8);
    const uint32_t heap = make_heap(self, size_bits);
    uint32_t blocks[SLOTS] = {0};
    uint32_t sizes[SLOTS] = {0};
    for (uint32_t i = 0; i < CALLS_PER_HEAP; i++) {
        const uint32_t slot = i < SLOTS ? i : random_below(&self->random, SLOTS);
        if (blocks[slot] == 0) {
            sizes[slot] = random_size(self, size_bits - 5, size_bits);
            blocks[slot] = call(self, HEAP_ALLOC, heap, sizes[slot]);
        } else if (i == CALLS_PER_HEAP - 1) {
            free_before_damage(self, heap, blocks[slot], sizes[slot]);
        } else {
            call(self, HEAP_FREE, heap, blocks[slot]);
            blocks[slot] = 0;
        }
    }
}

void seek_longest_paths(const char *image_name, uint32_t heaps, observed worst[HEAP_FUNCTIONS])
{
    image *program = image_load(image_name);
    search self = {core_open(program, ALLOT_HEAP_MAX_REGIONS * REGION_STRIDE, CORE_WATCHED),
                   .worst = worst};
    for (size_t i = 0; i < HEAP_FUNCTIONS; i++) {
        self.functions[i] = image_function(program, heap_functions[i]);
    }
    for (uint32_t i = 0; i < heaps; i++) {
        use_one_heap(&self);
    }
    core_close(self.target);
    image_free(program);
}
