// An interrupt allocates, on the same stack, wherever it finds main's own calls and the sending.
#include "churn.h"
#include "console.h"

static volatile uint32_t ticks;
static volatile bool is_in_handler;

allot_owner allot_current_owner(void)
{
    return (allot_owner){is_in_handler ? 2 : 1};
}

static void tick(void)
{
    is_in_handler = true;
    churn(16);
    is_in_handler = false;
    ticks++;
}

int main(void)
{
    record_to_console();
    board_start_timer(997, tick);
    uint32_t rounds = 0;
    for (; ticks < 400; rounds++) {
        churn(16 + rounds % 5);
    }
    board_stop_timer();
    const int status = finish_recording();
    say("main_events", (uint64_t)rounds * CHURN_EVENTS);
    say("handler_events", (uint64_t)ticks * CHURN_EVENTS);
    return status;
}
