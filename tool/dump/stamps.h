/// Finding Allot's allocators by their stamps.
#ifndef ALLOT_TOOL_DUMP_STAMPS_H
#define ALLOT_TOOL_DUMP_STAMPS_H

#include "dump/reader.h"

/// Sets where `raw` was, by the vote of its stamps. False if it has none.
bool place_by_stamps(memory_segment *raw);

/// Adds an unread allocator for each stamp that is where it says, up to `most`.
void find_stamps(const dump_memory *memory, size_t most, dump_findings *findings);

/// Likewise for the heaps in `segment` whose stamps an overrun from below has wiped out.
void find_heaps_without_stamps(const dump_memory *memory, const memory_segment *segment,
                               size_t most, dump_findings *findings);

/// Reads an allocator that find_stamps has added.
void read_stamped(dump_reader *reader);

#endif
