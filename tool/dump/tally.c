#include "base/array.h"
#include "dump/steps.h"

#include <stdlib.h>

static int compare_sites(const void *a, const void *b)
{
    return ORDER(((const site_tally *)a)->site, ((const site_tally *)b)->site);
}

static int compare_bytes(const void *a, const void *b)
{
    const int order = ORDER(((const site_tally *)b)->bytes, ((const site_tally *)a)->bytes);
    return order != 0 ? order : compare_sites(a, b);
}

static void tally_sites(found_allocator *allocator)
{
    site_tally *sites = NULL;
    size_t count = 0;
    for (size_t i = 0; i < allocator->block_count; i++) {
        const block_origin *origin = &allocator->origins[i];
        if (allocator->blocks[i].state == BLOCK_USED && origin->is_known) {
            APPEND(sites, count,
                   (site_tally){origin->site, 1, origin->requested_bytes,
                                allocator->blocks[i].is_unreachable});
        }
    }
    if (count == 0) {
        return;
    }
    qsort(sites, count, sizeof *sites, compare_sites);
    site_tally *last = sites;
    for (size_t i = 1; i < count; i++) {
        if (sites[i].site != last->site) {
            *++last = sites[i];
            continue;
        }
        last->blocks += sites[i].blocks;
        last->bytes += sites[i].bytes;
        last->unreachable_blocks += sites[i].unreachable_blocks;
    }
    allocator->sites = sites;
    allocator->site_count = (size_t)(last - sites) + 1;
    qsort(sites, allocator->site_count, sizeof *sites, compare_bytes);
}

void tally_blocks(found_allocator *allocator)
{
    block_census *census = &allocator->census;
    for (size_t i = 0; i < allocator->block_count; i++) {
        const found_block *block = &allocator->blocks[i];
        const uint64_t bytes = usable_bytes(allocator, block->bytes);
        census->used_blocks += block->state == BLOCK_USED;
        census->held_blocks += block->state == BLOCK_HELD;
        census->holes += block->state == BLOCK_FREE;
        if (block->state == BLOCK_FREE && bytes > census->largest_hole_bytes) {
            census->largest_hole_bytes = bytes;
        }
        if (block->is_unreachable) {
            census->unreachable_blocks++;
            census->unreachable_bytes += name_block(allocator, block).bytes;
        }
    }
    if (allocator->origins != NULL) {
        tally_sites(allocator);
    }
}
