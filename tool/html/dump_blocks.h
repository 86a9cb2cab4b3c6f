/// The blocks of an allocator in a dump, reduced for a page.
#ifndef ALLOT_TOOL_HTML_DUMP_BLOCKS_H
#define ALLOT_TOOL_HTML_DUMP_BLOCKS_H

#include "dump/findings.h"
#include "html/sites.h"

/// Adds a DumpBlocks, as inspect.js has it, to `item`.
void html_add_dump_blocks(json_t *item, const found_allocator *allocator, html_sites *sites);

#endif
