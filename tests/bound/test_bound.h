/// What the tests of the proved bounds share.
#ifndef ALLOT_TESTS_BOUND_TEST_BOUND_H
#define ALLOT_TESTS_BOUND_TEST_BOUND_H

#include "bound/bound.h"
#include "bounds/strategies.h"
#include "tool/traces.h"

/// Every alignment, without guards and with.
extern const engine_target targets[10];

bounds bounds_typed(const typed_limits *limits, engine_target target);
bounds bounds_traced(const trace_log *trace, engine_target target);

/// Fails the test if any strategy makes a request fail.
void assert_unbeaten(const rules *given, uint64_t heap_bytes);

int run_heap_tests(void);
int run_pool_tests(void);
int run_command_tests(void);

#endif
