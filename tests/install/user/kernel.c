// Exits with 0 if the FreeRTOS adapter serves, before a stand-in's scheduler starts.
#include "allot_freertos.h"
#include "task.h"

#include <stdlib.h>

void stand_in_assertion_failed(const char *condition)
{
    (void)condition;
    abort();
}

// Only an unprivileged caller needs the kernel's lock.
void stand_in_enter_critical(void)
{
    abort();
}

void stand_in_exit_critical(void)
{
    abort();
}

int main(void)
{
    void *const block = pvPortMalloc(80);
    const bool is_served = block != NULL && pvPortMalloc(4096) == NULL;
    vPortFree(block);
    return is_served && allot_freertos_failed_bytes() == 4096 ? 0 : 1;
}
