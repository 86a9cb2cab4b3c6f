/// The page of `allot inspect`.
#ifndef ALLOT_TOOL_HTML_INSPECT_PAGE_H
#define ALLOT_TOOL_HTML_INSPECT_PAGE_H

#include "dump/findings.h"

/// On failure prints the cause.
bool html_write_inspect(const char *program, const char *path, const char *dump_name,
                        const dump_findings *findings);

#endif
