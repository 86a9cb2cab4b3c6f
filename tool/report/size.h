/// Writes how large a heap must be. docs/sizing.md explains each figure.
#ifndef ALLOT_TOOL_REPORT_SIZE_H
#define ALLOT_TOOL_REPORT_SIZE_H

#include "engine/sizing.h"

#include <jansson.h>
#include <stdio.h>

typedef struct size_report {
    trace_group traces;
    const allocator_setup *setup;
    size_advice advice; ///< Served or refused.
} size_report;

void report_size_text(FILE *out, const size_report *report);

json_t *report_size_json(const size_report *report);

/// The rows of sizes, for a report that is served. A plan has them too.
void report_size_rows(FILE *out, const size_report *report);

#endif
