#include "html/map.h"

#include "html/page.h"
#include "report/json.h"

#include <stdlib.h>

static int by_offset(const void *left, const void *right)
{
    return ORDER(((const html_block *)left)->offset, ((const html_block *)right)->offset);
}

/// Neighbours as one span, which is described as the one of most concern, or else the largest.
static json_t *span_of(const html_block *blocks, size_t count, html_sites *sites)
{
    const html_block *chief = blocks;
    uint64_t requested_bytes = 0;
    for (const html_block *block = blocks; block != blocks + count; block++) {
        requested_bytes += block->requested_bytes;
        if (block->state != chief->state ? block->state > chief->state
                                         : block->bytes > chief->bytes) {
            chief = block;
        }
    }
    const html_block *last = &blocks[count - 1];
    return json_pack("[I, I, I, I, o, I, i, i]", (json_int_t)blocks->offset,
                     (json_int_t)(last->offset + last->bytes - blocks->offset), (json_int_t)count,
                     (json_int_t)requested_bytes, html_site_index(sites, chief->site),
                     (json_int_t)chief->line, chief->owner, chief->state);
}

json_t *html_map(html_block *blocks, size_t count, size_t most_spans, uint64_t address,
                 uint64_t total_bytes, html_sites *sites)
{
    if (count != 0) {
        qsort(blocks, count, sizeof *blocks, by_offset);
    }
    json_t *map =
        json_pack("{s:o, s:I, s:[]}", "address", address == 0 ? json_null() : html_address(address),
                  "bytes", (json_int_t)total_bytes, "spans");
    // Any two spans in a row reach further than this, which bounds their number.
    const uint64_t reach = count <= most_spans ? 0 : 2 * total_bytes / most_spans;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count &&
               blocks[end].offset + blocks[end].bytes < blocks[first].offset + reach) {
            end++;
        }
        append(map, "spans", span_of(blocks + first, end - first, sites));
    }
    return map;
}
