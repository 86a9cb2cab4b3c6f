#include "local/fixture.h"

int main(void)
{
    return run_call_tests() + run_sharing_tests() + run_fault_tests() != 0;
}
