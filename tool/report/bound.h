/// Writes proved bounds: as text, as JSON and as a plan's header. docs/bounds.md explains each.
#ifndef ALLOT_TOOL_REPORT_BOUND_H
#define ALLOT_TOOL_REPORT_BOUND_H

#include "bound/bound.h"

#include <stdio.h>

typedef struct bound_report {
    bounds found;
    trace_group traces; ///< None if the limits were typed.
    uint32_t margin_percent;
    const char *header_path; ///< NULL if no header is asked for.
} bound_report;

void report_bound_text(FILE *out, const bound_report *report);

/// Returns false if memory runs out. A write error is left in `out`, for ferror.
bool report_bound_json(FILE *out, const bound_report *report);

/// An output_writer, for a bound_report whose plan fits.
bool report_bound_header(FILE *out, const void *content);

/// Goes with the limits of a heap beside pools.
#define BOUND_HEAP_KEEPS                                                                           \
    "A block of the heap counts there until it is freed, even once it has shrunk."

typedef struct limits_text {
    char text[256];
} limits_text;

/// "at most 20,000 bytes in 100 blocks, of 1 to 1,024 bytes each"
limits_text describe_limits(heap_limits limits);

#endif
