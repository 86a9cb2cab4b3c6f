/// The page of `allot compare`.
#ifndef ALLOT_TOOL_HTML_COMPARE_PAGE_H
#define ALLOT_TOOL_HTML_COMPARE_PAGE_H

#include "compare/comparison.h"

/// Replays the trace once more on each allocator that serves it. On failure prints the cause.
bool html_write_compare(const char *program, const char *path, replayer *runner,
                        const comparison *result);

#endif
