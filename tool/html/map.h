/// The blocks of one allocator at one moment, for a map of bounded size.
#ifndef ALLOT_TOOL_HTML_MAP_H
#define ALLOT_TOOL_HTML_MAP_H

#include "html/sites.h"

/// For all the maps of one allocator.
#define HTML_MAP_MAX_BLOCKS 12000U

/// In rising order of concern. map.js has a name for each.
typedef enum html_block_state {
    HTML_BLOCK_LIVE,
    HTML_BLOCK_HOST, ///< Another allocator uses it.
    HTML_BLOCK_QUARANTINED,
    HTML_BLOCK_NEVER_FREED,
    HTML_BLOCK_UNREACHABLE,
    HTML_BLOCK_DIVIDING, ///< It keeps holes apart that together would serve the failed request.
    HTML_BLOCK_UNREADABLE,
    HTML_BLOCK_CULPRIT,
} html_block_state;

/// The site, line and owner are 0 if not known.
typedef struct html_block {
    uint64_t offset;
    uint64_t bytes;
    uint64_t requested_bytes;
    uint64_t site;
    uint32_t line;
    uint8_t owner;
    html_block_state state;
} html_block;

/// A MemoryMap, as map.js has it, of `total_bytes` from `address`, which is 0 if not known. Sorts
/// the blocks, and if there are more than `most_spans`, draws close neighbours as one.
json_t *html_map(html_block *blocks, size_t count, size_t most_spans, uint64_t address,
                 uint64_t total_bytes, html_sites *sites);

#endif
