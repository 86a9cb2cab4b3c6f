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

typedef struct html_groups {
    struct html_group *each;
    size_t count;
    id_map indices;
} html_groups;

/// Starts as all zero.
typedef struct html_groupings {
    html_groups sizes;
    html_groups sites;
    html_groups owners;
} html_groupings;

/// A block. The site, owner and line are 0 if not known.
typedef struct html_member {
    uint64_t bytes;
    uint64_t site;
    uint8_t owner;
    uint32_t line;
} html_member;

void html_groupings_add(html_groupings *groupings, html_measure measure, html_member block);

/// Gives `object` its "sizes", "sites" and "owners", each a Groups as profile.js has it. Releases
/// `groupings`.
void html_groupings_finish(html_groupings *groupings, json_t *object, html_sites *sites);

#endif
