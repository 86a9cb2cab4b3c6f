/// Where heap_5's regions are. The heap keeps only where the last one ends.
#ifndef ALLOT_TOOL_DUMP_FREERTOS_REGIONS_H
#define ALLOT_TOOL_DUMP_FREERTOS_REGIONS_H

#include "dump/chain.h"

/// The blocks that the kernel makes of `memory`, up to the end marker. Empty if it is too small.
address_range freertos_region_in(const found_allocator *allocator, address_range memory);

/// Adds the regions of the table that vPortDefineHeapRegions was given, if the dump or the program
/// still has it. `end` is the last end marker.
bool add_regions_of_table(const dump_reader *reader, const elf_program *program,
                          target_address end);

/// Adds the regions that the list of free blocks leads through. Each is taken to begin with the
/// lowest used block that leads to its first free one.
void add_regions_of_list(dump_reader *reader, const block_chain *chain, target_address end);

#endif
