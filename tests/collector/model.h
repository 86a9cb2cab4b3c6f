/// Seeded random mutation of a graph, against an oracle that keeps its own copy.
#ifndef ALLOT_TESTS_COLLECTOR_MODEL_H
#define ALLOT_TESTS_COLLECTOR_MODEL_H

#include "collector/fixture.h"

/// Runs on the fixture's collector. `between` runs between any two operations, even
/// while the mutator holds an object that nothing leads to. Allocations may fail.
void run_model(uint32_t seed, uint32_t operations, void (*between)(uint32_t *seed));

#endif
