/// Sums over the blocks that share a size, a call site or an owner. A page shows the largest few.
#ifndef ALLOT_TOOL_HTML_GROUPS_H
#define ALLOT_TOOL_HTML_GROUPS_H

#include "html/sites.h"

typedef enum html_measure {
    HTML_REQUESTS, ///< All that were ever made.
    HTML_LIVE,     ///< At the moment that the page is about.
    HTML_LEAKED,   ///< Never freed, or unreachable.
    HTML_MEASURES,
} html_measure;

typedef struct html_sum {
    uint64_t blocks;
    uint64_t bytes;
} html_sum;

typedef struct html_group {
    uint64_t key;
    html_sum sums[HTML_MEASURES];
    uint32_t first_leak_line;
    uint32_t last_leak_line;
} html_group;

/// Starts as all zero.
typedef struct html_groups {
    html_group *each;
    size_t capacity;
    id_map indices;
    bool lacks_memory;
} html_groups;

/// Counts a block of `bytes` from `line`, which may be 0.
void html_groups_add(html_groups *groups, uint64_t key, html_measure measure, uint64_t bytes,
                     uint32_t line);

/// A Groups, as profile.js has it. Keys are sites if `sites` is not NULL. Releases `groups`. NULL
/// if memory runs out, or ran out before.
json_t *html_groups_finish(html_groups *groups, html_sites *sites);

#endif
