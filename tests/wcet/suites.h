/// The parts of test_wcet_bounds. Each returns how many of its tests failed.
#ifndef TESTS_WCET_SUITES_H
#define TESTS_WCET_SUITES_H

#include "../bench/testing.h"

int run_case_tests(void);
int run_compiled_tests(void);
int run_instruction_tests(void);
int run_program_tests(void);

#endif
