/// One line on standard error that says what a long run is doing.
#ifndef ALLOT_TOOL_REPORT_PROGRESS_H
#define ALLOT_TOOL_REPORT_PROGRESS_H

#include "engine/setup.h"

/// Whether standard error is a terminal.
bool progress_is_wanted(void);

/// A replayer's `progress`. Shows nothing in the first half second.
void progress_show(const allocator_kind *kind, size_t heap_bytes, double done);

/// Takes the line away, if there is one. Call it before printing anything else.
void progress_clear(void);

#endif
