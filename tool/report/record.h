/// What `allot record` says when the program has ended.
#ifndef ALLOT_TOOL_REPORT_RECORD_H
#define ALLOT_TOOL_REPORT_RECORD_H

#include "record/process.h"

#include <jansson.h>

void report_record_text(FILE *out, const record_spool *spool, const record_outcome *outcome);

json_t *report_record_json(const record_spool *spool, const record_outcome *outcome);

#endif
