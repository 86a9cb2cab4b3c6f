/// Says for what target, and what traces, a result holds.
#ifndef ALLOT_TOOL_REPORT_SCOPE_H
#define ALLOT_TOOL_REPORT_SCOPE_H

#include "engine/sizing.h"

#include <jansson.h>
#include <stdio.h>

/// Ends with the traces' caveats.
void report_scope_text(FILE *out, trace_group traces, const allocator_setup *setup);

/// Adds the alignment and the check level to `object`.
void report_target_json(json_t *object, engine_target target);

#endif
