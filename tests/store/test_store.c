#include "fixture.h"

int main(void)
{
    return run_object_tests() + run_number_tests() + run_txn_tests() + run_cursor_tests() +
           run_memory_tests() + run_snapshot_tests() + run_freertos_tests();
}
