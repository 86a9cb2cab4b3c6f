// Each core trades blocks with an interrupt handler that has a local of its own, and with one that
// only posts.
#include "local/trader.h"

enum {
    HANDLER = CORES,
    POSTER,
    TRADERS,
    LEAST_RECEIVED = 100,
};

static uint8_t memory[CORES * 9000];
static trader traders[TRADERS];
static volatile uint32_t ticks;
static bool second_core_is_done = CORES == 1;

static void on_tick(void)
{
    if (++ticks % 4 == 0) {
        trader_post_mail(&traders[POSTER]);
    } else {
        trader_step(&traders[HANDLER]);
    }
}

static bool has_had_its_mail(const trader *receiver)
{
    return __atomic_load_n(&receiver->received, __ATOMIC_RELAXED) >= LEAST_RECEIVED;
}

/// It waits for the mail, since a busy host may leave the sending core idle for many ticks.
static void work(trader *self)
{
    while (ticks < TICKS || !has_had_its_mail(&traders[HANDLER]) ||
           !has_had_its_mail(&traders[POSTER])) {
        trader_step(self);
    }
}

static void run_second_core(void)
{
    work(&traders[1]);
    __atomic_store_n(&second_core_is_done, true, __ATOMIC_RELEASE);
}

int main(void)
{
    allot_heap *const heap = allot_heap_init(memory, sizeof memory);
    traders_gather(traders, TRADERS, heap);
    if (CORES == 2) {
        board_start_second_core(run_second_core);
    }
    board_start_timer(TICK_MICROSECONDS, on_tick);
    work(&traders[0]);
    board_stop_timer();
    while (!__atomic_load_n(&second_core_is_done, __ATOMIC_ACQUIRE)) {
    }
    assert_traders_left_no_trace(traders, TRADERS, heap);
    return 0;
}
