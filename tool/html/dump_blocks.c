#include "html/dump_blocks.h"

#include "html/groups.h"
#include "html/histogram.h"
#include "html/map.h"
#include "report/json.h"

#include <stdlib.h>

enum {
    MOST_REGIONS = 8
};

static html_block_state state_of(const found_allocator *allocator, size_t index)
{
    const found_block *block = &allocator->blocks[index];
    const found_shortage *shortage = &allocator->shortage;
    if (block->state == BLOCK_UNKNOWN) {
        return HTML_BLOCK_UNREADABLE;
    }
    if (allocator->verdict == VERDICT_CORRUPT &&
        allocator->damage.suspicion != SUSPECT_STRAY_WRITE &&
        allocator->damage.culprit.address - block->start < block->bytes) {
        return HTML_BLOCK_CULPRIT;
    }
    if (block->state == BLOCK_HELD) {
        return HTML_BLOCK_QUARANTINED;
    }
    if (allocator->verdict == VERDICT_FRAGMENTED && index >= shortage->first_blocker &&
        index < shortage->end_blocker) {
        return HTML_BLOCK_DIVIDING;
    }
    if (block->is_unreachable) {
        return HTML_BLOCK_UNREACHABLE;
    }
    return block->is_host ? HTML_BLOCK_HOST : HTML_BLOCK_LIVE;
}

/// `blocks` is scratch, with room for all of the allocator's.
static json_t *map_of(const found_allocator *allocator, address_range region, html_block *blocks,
                      html_sites *sites)
{
    size_t count = 0;
    for (size_t i = 0; i < allocator->block_count; i++) {
        const found_block *block = &allocator->blocks[i];
        const target_address address = block_address(allocator, block);
        if (block->state == BLOCK_FREE || !range_holds(region, address)) {
            continue;
        }
        const block_origin origin = name_block(allocator, block).origin;
        const uint64_t bytes =
            block->state == BLOCK_UNKNOWN ? block->bytes : usable_bytes(allocator, block->bytes);
        const uint64_t room = range_end(region) - address;
        blocks[count++] = (html_block){
            .offset = address - region.start,
            .bytes = bytes < room ? bytes : room,
            .requested_bytes = origin.requested_bytes,
            .site = origin.site,
            .owner = origin.owner,
            .state = state_of(allocator, i),
        };
    }
    const size_t maps =
        allocator->region_count < MOST_REGIONS ? allocator->region_count : MOST_REGIONS;
    json_t *map =
        html_map(blocks, count, HTML_MAP_MAX_BLOCKS / maps, region.start, region.bytes, sites);
    if (allocator->damage.what != NULL && range_holds(region, allocator->damage.address)) {
        set_count(map, "damage", allocator->damage.address - region.start);
    }
    return map;
}

static json_t *maps_of(const found_allocator *allocator, html_sites *sites)
{
    html_block *blocks = array_of_zeros(allocator->block_count, sizeof *blocks);
    json_t *maps = json_array();
    for (size_t i = 0; i < allocator->region_count && i < MOST_REGIONS; i++) {
        push(maps, map_of(allocator, allocator->regions[i], blocks, sites));
    }
    free(blocks);
    return maps;
}

void html_add_dump_blocks(json_t *item, const found_allocator *allocator, html_sites *sites)
{
    html_groupings groupings = {0};
    html_histogram sizes = {0};
    html_histogram holes = {0};
    for (size_t i = 0; i < allocator->block_count; i++) {
        const found_block *block = &allocator->blocks[i];
        if (block->state == BLOCK_FREE) {
            html_histogram_add(&holes, (uint32_t)usable_bytes(allocator, block->bytes));
        }
        if (block->state != BLOCK_USED) {
            continue;
        }
        const named_block named = name_block(allocator, block);
        const html_member member = {named.bytes, named.origin.site, named.origin.owner, 0};
        html_histogram_add(&sizes, (uint32_t)named.bytes);
        html_groupings_add(&groupings, HTML_LIVE, member);
        if (block->is_unreachable) {
            html_groupings_add(&groupings, HTML_LEAKED, member);
        }
    }
    html_groupings_finish(&groupings, item, sites);
    set(item, "size_classes", html_histogram_json(&sizes));
    set(item, "hole_classes", html_histogram_json(&holes));
    set_count(item, "region_count", allocator->region_count);
    set(item, "maps", maps_of(allocator, sites));
}
