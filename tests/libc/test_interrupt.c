// An interrupt handler allocates while main does, with no setting changed.
// It uses only the C library, so that a build without Allot can show that the test bites.
#include "support/random.h"

#include <cmocka.h>

#include <malloc.h>
#include <stdlib.h>

enum {
    SLOTS = 8,
    INTERRUPTS = 3000,
};

typedef struct client {
    uint32_t seed;
    uint8_t *blocks[SLOTS];
    uint8_t sizes[SLOTS];
} client;

static client in_main = {.seed = 1};
static client in_handler = {.seed = 2};
static volatile uint32_t interrupts;
static volatile uint32_t interrupts_within_calls;
static volatile bool main_is_in_call;

/// Checks a block, which is filled with its size, and replaces it with one of another size.
static void replace_a_block(client *self, volatile bool *is_in_call)
{
    const uint32_t slot = random_below(&self->seed, SLOTS);
    const uint8_t bytes = (uint8_t)(1U + random_below(&self->seed, 64));
    uint8_t *block = self->blocks[slot];
    for (size_t i = 0; i < self->sizes[slot]; i++) {
        assert_int_equal(block[i], self->sizes[slot]);
    }
    *is_in_call = true;
    if (bytes % 4U == 0) {
        block =
            realloc(block, bytes); // NOLINT(bugprone-suspicious-realloc-usage): NULL ends the test
    } else {
        free(block);
        block = malloc(bytes);
    }
    *is_in_call = false;
    assert_non_null(block);
    self->blocks[slot] = memset(block, bytes, bytes);
    self->sizes[slot] = bytes;
}

static void on_timer(void)
{
    bool is_in_call = false;
    replace_a_block(&in_handler, &is_in_call);
    interrupts_within_calls += main_is_in_call;
    if (++interrupts == INTERRUPTS) {
        board_stop_timer();
    }
}

int main(void)
{
    board_start_timer(211, on_timer);
    while (interrupts < INTERRUPTS) {
        replace_a_block(&in_main, &main_is_in_call);
    }
    assert_in_range(interrupts_within_calls, INTERRUPTS / 20, INTERRUPTS);
    for (size_t slot = 0; slot < SLOTS; slot++) {
        free(in_main.blocks[slot]);
        free(in_handler.blocks[slot]);
    }
    assert_int_equal(mallinfo().uordblks, 0);
    assert_int_equal(mallinfo().ordblks, 1);
    return 0;
}
