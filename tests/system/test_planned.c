// The adapters' shared heap with ALLOT_PLAN_HEADER.
#include "adapters/system/allot_system.h"
#include "adapters/system/provider.h"
#include "support/testing.h"

allot_memory allot_freertos_memory(void)
{
    static unsigned char memory[2048];
    return (allot_memory){.address = memory, .bytes = sizeof memory};
}

static void *taken_by_interrupt;

static void interrupt(void)
{
    after_unlock = NULL;
    taken_by_interrupt = allot_system_alloc(4000);
}

static void an_interrupt_during_the_opening_finds_the_pools(void **state)
{
    (void)state;
    after_unlock = interrupt;
    assert_non_null(allot_system_alloc(4000));
    assert_non_null(taken_by_interrupt);
}

int main(void)
{
    const struct CMUnitTest planned[] = {
        PROMISE(an_interrupt_during_the_opening_finds_the_pools),
    };
    return cmocka_run_group_tests(planned, NULL, NULL);
}
