// A timer's interrupt steps the collector at any instruction of the mutator, with no port.
#include "collector/model.h"

static volatile uint32_t useful_steps;

static void step_in_interrupt(void)
{
    useful_steps += allot_collector_background_step(gc, 12) ? 1 : 0;
}

static void wait_a_little(uint32_t *seed)
{
    for (volatile uint32_t left = random_below(seed, 30); left != 0; left--) {
    }
}

int main(void)
{
    static unsigned char memory[4 * SMALL_HEAP];
    open_collector_in(memory, sizeof memory, (allot_collector_settings){0});
    board_start_timer(43, step_in_interrupt);
    run_model(1, 20000, wait_a_little);
    board_stop_timer();
    assert_in_range(useful_steps, 5000, UINT32_MAX);
    assert_int_equal(take_reports().faults, 0);
    return 0;
}
