/// Reading what ALLOT_CHECKS=2 adds: a shell around each block, and a state before the allocator's.
#ifndef ALLOT_TOOL_DUMP_GUARDS_H
#define ALLOT_TOOL_DUMP_GUARDS_H

#include "dump/reader.h"

/// For an allocator whose own bookkeeping has been read. Does nothing if it has no guards.
void read_guards(dump_reader *reader);

#endif
