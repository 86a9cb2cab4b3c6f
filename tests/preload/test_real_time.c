// Apart from test_malloc, whose calls before libc has the environment fix the other mode's classes.
#include "preload/process.h"

#include "adapters/preload/allot_malloc.h"

int main(void)
{
    REQUIRE(allot_malloc_reserve != NULL && allot_malloc_reserve().bytes != 0);
    return run_tests_for_either_mode() != 0;
}
