/// --elf for a trace: gives its call sites the names that a program's ELF file has for them.
#ifndef ALLOT_TOOL_CALL_SITES_H
#define ALLOT_TOOL_CALL_SITES_H

#include "trace/trace.h"

/// Turns each site that lies in the program at `path` into a named one, and warns if none does.
/// Does nothing if `path` is NULL. On failure prints the cause.
bool call_sites_name(const char *path, trace_log *trace);

#endif
