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

/// Returns false if memory runs out. A write error is left in `out`, for ferror.
bool report_size_json(FILE *out, const size_report *report);

/// One or the other.
static inline bool report_size(FILE *out, const size_report *report, bool as_json)
{
    if (as_json) {
        return report_size_json(out, report);
    }
    report_size_text(out, report);
    return true;
}

// The parts that compare and plan share.

void report_all_caveats(FILE *out, trace_group traces);

/// The rows of sizes, for a report that is served.
void report_size_rows(FILE *out, const size_report *report);

/// Says for what target and what traces a result holds, and then gives the traces' caveats.
void report_scope_text(FILE *out, trace_group traces, const allocator_setup *setup);

/// What report_size_json writes. NULL if memory runs out.
json_t *report_size_object(const size_report *report);

/// Adds the alignment and the check level to `object`.
bool report_target_json(json_t *object, engine_target target);

#endif
