/// What a trace costs a heap on the emulated core. Each function exits if the heap misbehaves.
#ifndef BENCH_EMULATOR_MEASURE_H
#define BENCH_EMULATOR_MEASURE_H

#include "emulator/image.h"
#include "trace/trace.h"

/// Means and worst cases cover alloc and free. A figure that was not taken is NAN.
typedef struct trace_figures {
    double ram_over_peak; ///< The smallest region plus static data, over the peak of live bytes.
    double mean_cycles;
    double worst_cycles;
    double mean_instructions;
    double worst_instructions;
    double mean_realloc_cycles; ///< With the copy.
} trace_figures;

/// Whether the trace completes in a region of `bytes`.
bool trace_fits(const image *program, const trace_log *trace, uint32_t bytes);

/// All but the RAM, from one replay in a roomy region.
trace_figures measure_in_roomy_region(const image *program, const trace_log *trace);

/// Finds the smallest region in which the trace completes, to a thousandth. Means are taken in that
/// region, and the worst cases there or in a roomy one.
trace_figures measure_in_smallest_region(const image *program, const trace_log *trace);

#endif
