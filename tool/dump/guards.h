/// Reading what ALLOT_CHECKS=2 adds: a shell around each block, and a state before the allocator's.
#ifndef ALLOT_TOOL_DUMP_GUARDS_H
#define ALLOT_TOOL_DUMP_GUARDS_H

#include "dump/reader.h"

/// What precedes the caller's bytes in a shell: 0 without guards.
uint32_t guard_front_bytes(const found_allocator *allocator);

/// The size of the guards' state that ends at `end`, as its last word says: 0 without guards, or
/// if that word is damaged.
uint32_t guard_state_bytes(const dump_reader *reader, target_address end);

/// For an allocator whose own bookkeeping has been read. Does nothing if it has no guards.
void read_guards(dump_reader *reader);

#endif
