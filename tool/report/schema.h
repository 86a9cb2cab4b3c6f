/// The result of `allot schema`.
#ifndef ALLOT_TOOL_REPORT_SCHEMA_H
#define ALLOT_TOOL_REPORT_SCHEMA_H

#include "schema/model.h"

#include <jansson.h>

/// The paths are NULL if nothing was written.
json_t *report_schema_json(const schema_model *model, const char *header_path,
                           const char *source_path);

#endif
