/// Writes a comparison of allocators. docs/sizing.md explains each figure.
#ifndef ALLOT_TOOL_REPORT_COMPARE_H
#define ALLOT_TOOL_REPORT_COMPARE_H

#include "compare/comparison.h"
#include "report/phrase.h"

#include <jansson.h>
#include <stdio.h>

void report_compare_text(FILE *out, const comparison *result);

json_t *report_compare_json(const comparison *result);

/// What a row's figures rest on, or why it has none. May be empty.
phrase compare_note(const comparison *result, const comparison_row *row);

/// A few sentences to decide by.
phrase compare_advice(const comparison *result);

#endif
