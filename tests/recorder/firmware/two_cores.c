// Both cores, and an interrupt on the first, share one heap, so each often takes an address that
// another has only just given up.
#include "churn.h"
#include "console.h"

#include <stdatomic.h>

enum {
    /// Few, because on a busy host each turn of a lock may wait for QEMU's other thread.
    LEAST_ROUNDS = 100,
    /// The ring holds all their events.
    MOST_ROUNDS = 2000,
    TICKS = 100,
};

static atomic_uint rounds[2];
static atomic_uint ticks;
static atomic_bool second_core_is_done;

allot_owner allot_current_owner(void)
{
    uint32_t exception = 0;
    __asm__ volatile("mrs %0, ipsr" : "=r"(exception));
    return (allot_owner){exception == 0 ? 1 : 2};
}

static void tick(void)
{
    if (ticks < TICKS) {
        churn(16);
        ticks++;
    }
}

static void work(atomic_uint *own)
{
    while (rounds[0] < LEAST_ROUNDS || rounds[1] < LEAST_ROUNDS || ticks < TICKS) {
        if (*own < MOST_ROUNDS) {
            churn(16 + *own % 5);
            ++*own;
        }
    }
}

static void run_second_core(void)
{
    work(&rounds[1]);
    second_core_is_done = true;
}

int main(void)
{
    board_start_second_core(run_second_core);
    board_start_timer(200, tick);
    work(&rounds[0]);
    board_stop_timer();
    while (!second_core_is_done) {
    }
    record_to_console();
    const int status = finish_recording();
    say("main_events", (uint64_t)(rounds[0] + rounds[1]) * CHURN_EVENTS);
    say("handler_events", (uint64_t)ticks * CHURN_EVENTS);
    return status;
}
