/// What the heap does while its ports are measured. Each runs in the image that `port` names,
/// and adds its calls to `times`.
#ifndef BENCH_FIRMWARE_PORT_WORKLOADS_H
#define BENCH_FIRMWARE_PORT_WORKLOADS_H

#include "emulator/mask_meter.h"
#include "trace/trace.h"

void time_trace(const char *port, const trace_log *trace, call_times times[HEAP_CALLS]);

/// Calls built to take the longest paths, in the highest of `regions`.
void time_worst_cases(const char *port, uint32_t regions, call_times times[HEAP_CALLS]);

#endif
