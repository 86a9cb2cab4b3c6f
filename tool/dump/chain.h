/// Reads heaps in the manner of FreeRTOS's heap_4, which are heap_5 and Allot's list heap too.
///
/// A header is a link and a size, whose top bit says that the block is used. A used block's link is
/// null. The free blocks are listed by rising address, and each region ends in a header of no size.
#ifndef ALLOT_TOOL_DUMP_CHAIN_H
#define ALLOT_TOOL_DUMP_CHAIN_H

#include "dump/reader.h"

typedef struct block_chain {
    uint32_t word_bytes;
    target_address link_zero; ///< What a link counts from.
    uint64_t canary;          ///< What each link is stored in exclusive-or with.
    target_address head;      ///< Where the link to the first free block is; 0 if unknown.
} block_chain;

typedef struct chain_header {
    target_address next; ///< 0 for none.
    uint64_t bytes;
    bool is_used;
} chain_header;

chain_header chain_header_at(const dump_memory *memory, const block_chain *chain,
                             target_address address);

/// Reads the blocks of an allocator whose regions, header and granule are set.
void read_chain(dump_reader *reader, const block_chain *chain);

#endif
