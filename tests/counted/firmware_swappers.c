// The main program and an interrupt share objects, on a core with no atomics and with no port.
#include "counted/swapper.h"
#include "support/testing.h"

static swapper swappers[2] = {{.seed = 1}, {.seed = 2}};
static volatile uint32_t ticks;

static void swap_in_interrupt(void)
{
    swap_once(&swappers[1]);
    ticks++;
}

int main(void)
{
    start_swapping();
    for (uint32_t round = 1; round <= 200; round++) {
        deal(swappers, 2);
        board_start_timer(97 + round % 31, swap_in_interrupt);
        while (ticks < round * 40) {
            swap_once(&swappers[0]);
        }
        board_stop_timer();
        give_up_all(&swappers[0]);
        give_up_all(&swappers[1]);
    }
    finish_swapping();
    assert_int_equal(take_reports().faults, 0);
    return 0;
}
