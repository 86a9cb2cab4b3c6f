#include "preload/process.h"

#include "adapters/preload/allot_malloc.h"

int main(void)
{
    REQUIRE(allot_malloc_reserve != NULL); // Or glibc's malloc would be what is tested.
    return run_tests_for_either_mode() + run_family_tests() + run_system_tests() +
               run_thread_tests() !=
           0;
}
