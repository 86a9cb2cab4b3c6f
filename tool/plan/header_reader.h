/// Reads a plan back from its C header.
#ifndef ALLOT_TOOL_PLAN_HEADER_READER_H
#define ALLOT_TOOL_PLAN_HEADER_READER_H

#include "engine/setup.h"

#include <stdio.h>

/// Reads the rows of ALLOT_PLAN_TABLE, whose sizes and counts must be plain numbers. The file may
/// have been edited. On failure prints the cause.
bool plan_header_read(const char *path, pool_table *pools);

/// The same for the text of the file at `path`.
bool plan_header_parse(const char *path, const char *text, FILE *errors, pool_table *pools);

#endif
