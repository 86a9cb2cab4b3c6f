/// Writes the lab's experiments and results. docs/lab.md explains each part.
#ifndef ALLOT_TOOL_REPORT_LAB_H
#define ALLOT_TOOL_REPORT_LAB_H

#include "lab/run.h"

#include <jansson.h>
#include <stdio.h>

void report_experiments_text(FILE *out);
void report_lab_text(FILE *out, const lab_result *result);

json_t *report_experiments_json(void);
json_t *report_lab_json(const lab_result *result);

#endif
