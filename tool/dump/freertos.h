/// Finding FreeRTOS's heap_4 and heap_5, which have no stamp, through a program's symbols.
#ifndef ALLOT_TOOL_DUMP_FREERTOS_H
#define ALLOT_TOOL_DUMP_FREERTOS_H

#include "dump/reader.h"

/// Sets where `raw` was, by looking for the heap's variables in it. False if they are not there.
bool place_by_freertos(memory_segment *raw, const elf_program *program);

/// Fills in the reader's allocator, which is all zero. False if the program has neither heap, or
/// has not started it.
bool read_freertos(dump_reader *reader, const elf_program *program);

#endif
