#include "suites.h"

int main(void)
{
    return run_instruction_tests() + run_program_tests() + run_case_tests() + run_compiled_tests();
}
