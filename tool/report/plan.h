/// Writes a plan: as text, as JSON and as a C header. docs/plan.md explains each figure.
#ifndef ALLOT_TOOL_REPORT_PLAN_H
#define ALLOT_TOOL_REPORT_PLAN_H

#include "plan/phases.h"
#include "plan/planner.h"
#include "report/size.h"

typedef struct plan_report {
    size_report size;        ///< Served, on the planned pools.
    size_t heap_alone_bytes; ///< The smallest without pools. 0 if none serves.
    plan_usage usage;        ///< In the recommended size.
    phase_summary *phases;   ///< One for each trace.
    const char *header_path; ///< NULL if no header is written.
} plan_report;

void report_plan_text(FILE *out, const plan_report *report);

json_t *report_plan_json(const plan_report *report);

/// An output_writer, for a plan_report.
bool report_plan_header(FILE *out, const void *content);

// The parts of a header that `allot size --any-order` shares.

/// A line of comment for each trace.
void report_plan_names(FILE *out, trace_group traces);

/// All that follows the opening comment.
void report_plan_macros(FILE *out, const allocator_setup *setup, size_t heap_bytes,
                        const char *heap_comment);

#endif
