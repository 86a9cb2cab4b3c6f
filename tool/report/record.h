/// What `allot record` says when the program has ended.
#ifndef ALLOT_TOOL_REPORT_RECORD_H
#define ALLOT_TOOL_REPORT_RECORD_H

#include "record/process.h"

void report_record_text(FILE *out, const record_spool *spool, const record_outcome *outcome);

/// False if memory runs out.
bool report_record_json(FILE *out, const record_spool *spool, const record_outcome *outcome);

#endif
