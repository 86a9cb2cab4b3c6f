/// The analysis of `allot wcet`, on an image of the emulator's.
#ifndef BENCH_WCET_BOUND_H
#define BENCH_WCET_BOUND_H

#include "emulator/core.h"
#include "wcet/bounds.h"

/// The worst of some calls, in the terms of a function_bounds.
typedef struct observed {
    cost time;
    uint64_t stack_bytes;
    cost masked;
} observed;

/// Adds a call of a watched core. Exits if that crashed.
void observe(observed *worst, core_result call);

/// Whether no figure that has a bound was seen above it.
bool is_within_bounds(observed worst, const function_bounds *bounds);

/// Exits if the image has no such function. Free the result's remarks.
function_bounds bound_in_image(const char *image_name, const char *function);

#endif
