/// The bound of a heap whose every request goes through allot_heap_step_up. docs/bounds.md has the
/// proof.
#ifndef ALLOT_TOOL_BOUND_STEPS_H
#define ALLOT_TOOL_BOUND_STEPS_H

#include "bound/limits.h"

/// The room for blocks in which no request within `totals` fails. The limits are those of a heap
/// without guards or alignment, with under 2 to the 32 blocks. The greatest of `steps` is the only
/// one to hold the largest request, and none is below 16 or the heap's own step.
uint64_t steps_room(heap_limits totals, uint32_t steps);

/// The steps that need least room, or 0 if the proof does not cover these limits or this target.
uint32_t steps_choose(heap_limits totals, engine_target target);

#endif
