/// Writes proved bounds: as text, as JSON and as a plan's header. docs/bounds.md explains each.
#ifndef ALLOT_TOOL_REPORT_BOUND_H
#define ALLOT_TOOL_REPORT_BOUND_H

#include "bound/bound.h"
#include "report/phrase.h"

#include <jansson.h>
#include <stdio.h>

typedef struct bound_report {
    bounds found;
    trace_group traces; ///< None if the limits were typed.
    uint32_t margin_percent;
    const char *header_path; ///< NULL if no header is asked for.
} bound_report;

void report_bound_text(FILE *out, const bound_report *report);

json_t *report_bound_json(const bound_report *report);

/// An output_writer, for a bound_report whose plan fits.
bool report_bound_header(FILE *out, const void *content);

/// Goes with the limits of a heap beside pools.
#define BOUND_HEAP_KEEPS                                                                           \
    "A block of the heap counts there until it is freed, even once it has shrunk."

/// "at most 20,000 bytes in 100 blocks, of 1 to 1,024 bytes each"
phrase describe_limits(heap_limits limits);

#endif
