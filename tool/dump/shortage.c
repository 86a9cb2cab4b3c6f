#include "dump/steps.h"

#include "base/bits.h"

/// The bytes of a hole that are sure to serve `request`. A bitmap's alignment is left to
/// wasted_lead.
static uint64_t need_of(const found_allocator *allocator, allot_failure request)
{
    const uint64_t granule = allocator->granule_bytes;
    if (request.bytes > UINT32_MAX) {
        return UINT64_MAX / 2;
    }
    const uint64_t bytes = request.bytes == 0 ? 1 : request.bytes;
    const uint64_t need =
        ALLOT_ROUND_UP(bytes + allocator->header_bytes + allocator->footer_bytes, granule);
    if (request.alignment <= granule || allocator->kind == FOUND_BITMAP) {
        return need;
    }
    // What a list heap skips has to be a block in its own right.
    return need + request.alignment +
           (allocator->kind == FOUND_LIST_HEAP ? allocator->header_bytes : 0 - granule);
}

static uint64_t wasted_lead(const found_allocator *allocator, allot_failure request,
                            target_address start)
{
    return allocator->kind == FOUND_BITMAP && is_power_of_two(request.alignment)
               ? (0 - start) & (request.alignment - 1)
               : 0;
}

/// A row of neighbouring blocks, and those of them that are in use.
typedef struct block_row {
    size_t first;
    size_t end;
    size_t used_blocks;
    uint64_t used_bytes;
    uint64_t bytes;
} block_row;

static void extend_row(block_row *row, const found_block *block)
{
    row->end++;
    row->bytes += block->bytes;
    row->used_blocks += block->state == BLOCK_USED;
    row->used_bytes += block->state == BLOCK_USED ? block->bytes : 0;
}

static void shorten_row(block_row *row, const found_block *block)
{
    row->first++;
    row->bytes -= block->bytes;
    row->used_blocks -= block->state == BLOCK_USED;
    row->used_bytes -= block->state == BLOCK_USED ? block->bytes : 0;
}

/// The row with the fewest used blocks, and then the fewest used bytes, that could hold `request`.
/// It has no bytes if none could.
static block_row find_cheapest_row(const found_allocator *allocator, allot_failure request)
{
    const found_block *blocks = allocator->blocks;
    const uint64_t need = need_of(allocator, request);
    block_row best = {0};
    block_row row = {0};
    for (size_t i = 0; i < allocator->block_count; i++) {
        if (blocks[i].state == BLOCK_UNKNOWN) {
            row = (block_row){.first = i + 1, .end = i + 1};
            continue;
        }
        if (row.bytes != 0 && blocks[i].start != blocks[row.first].start + row.bytes) {
            row = (block_row){.first = i, .end = i};
        }
        extend_row(&row, &blocks[i]);
        for (; row.bytes != 0 &&
               row.bytes >= need + wasted_lead(allocator, request, blocks[row.first].start);
             shorten_row(&row, &blocks[row.first])) {
            if (best.bytes == 0 || row.used_blocks < best.used_blocks ||
                (row.used_blocks == best.used_blocks && row.used_bytes < best.used_bytes)) {
                best = row;
            }
        }
    }
    while (best.bytes != 0 && best.end < allocator->block_count &&
           blocks[best.end].state == BLOCK_FREE &&
           blocks[best.end].start == blocks[best.first].start + best.bytes) {
        extend_row(&best, &blocks[best.end]);
    }
    return best;
}

static found_shortage explain_holes(const found_allocator *allocator, allot_failure request,
                                    bool is_hypothetical)
{
    const uint64_t need = need_of(allocator, request);
    const block_row row = find_cheapest_row(allocator, request);
    const bool has_hole = row.bytes != 0 && row.used_blocks == 0;
    const bool is_passed_over = has_hole && allocator->findable_bytes != 0 &&
                                allocator->findable_bytes < need &&
                                allocator->census.held_blocks == 0;
    found_shortage shortage = {
        .cause = is_passed_over ? SHORTAGE_PASSED_OVER : SHORTAGE_SCATTERED,
        .request = request,
        .is_hypothetical = is_hypothetical,
        .fits_now = has_hole && !is_passed_over,
    };
    bool fits_a_region = allocator->missing_count != 0;
    for (size_t i = 0; i < allocator->region_count; i++) {
        fits_a_region |= need <= allocator->regions[i].bytes;
    }
    if (!fits_a_region) {
        shortage.cause = SHORTAGE_TOO_LARGE;
    } else if (request.free_bytes < need_of(allocator, (allot_failure){.bytes = request.bytes})) {
        shortage.cause = SHORTAGE_TOO_LITTLE;
    } else if (shortage.fits_now && allocator->may_deny) {
        shortage.cause = SHORTAGE_DENIED;
    } else {
        shortage.first_blocker = row.first;
        shortage.end_blocker = row.end;
        shortage.blocker_count = row.used_blocks;
        shortage.merged_bytes = usable_bytes(allocator, row.bytes);
    }
    shortage.cause = is_hypothetical && shortage.fits_now ? SHORTAGE_NONE : shortage.cause;
    return shortage;
}

static found_shortage explain_slots(const found_allocator *allocator, allot_failure request)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < allocator->block_count; i++) {
        largest = allocator->blocks[i].bytes > largest ? allocator->blocks[i].bytes : largest;
    }
    const bool has_fixed_slots =
        allocator->kind != FOUND_ARENA && allocator->has_low_water && largest != 0;
    return (found_shortage){
        .cause = has_fixed_slots && request.bytes > usable_bytes(allocator, largest)
                     ? SHORTAGE_TOO_LARGE
                     : SHORTAGE_TOO_LITTLE,
        .request = request,
        .fits_now = allocator->kind != FOUND_SLAB && allocator->census.holes != 0 &&
                    request.bytes <= allocator->census.largest_hole_bytes,
    };
}

static void set_shortage(found_allocator *allocator, found_shortage shortage)
{
    allocator->shortage = shortage;
    if (allocator->verdict != VERDICT_CORRUPT && shortage.cause != SHORTAGE_NONE) {
        allocator->verdict =
            shortage.cause >= SHORTAGE_SCATTERED ? VERDICT_FRAGMENTED : VERDICT_EXHAUSTED;
    }
}

/// A set of banks records a failure, but not which banks the request could have used. So it is put
/// down to the bank that comes nearest to serving it, if any has enough free.
static void judge_banks(const dump_findings *findings, found_allocator *banks)
{
    found_allocator *nearest = NULL;
    found_shortage best = {.cause = SHORTAGE_TOO_LITTLE, .request = banks->stats.last_failure};
    for (size_t i = 0; i < findings->allocator_count; i++) {
        found_allocator *heap = &findings->allocators[i];
        if (heap->banks != banks) {
            continue;
        }
        allot_failure request = banks->stats.last_failure;
        request.free_bytes = heap->stats.free_bytes < request.free_bytes ? heap->stats.free_bytes
                                                                         : request.free_bytes;
        const found_shortage shortage = explain_holes(heap, request, false);
        if (shortage.cause >= SHORTAGE_SCATTERED && !shortage.fits_now &&
            (nearest == NULL || shortage.blocker_count < best.blocker_count)) {
            nearest = heap;
            best = shortage;
        }
    }
    set_shortage(nearest != NULL ? nearest : banks, best);
}

void judge_shortage(const examination *exam, found_allocator *allocator)
{
    const examine_options *options = exam->options;
    if (options->has_wanted && has_holes(allocator)) {
        const allot_failure request = {.bytes = options->wanted_bytes,
                                       .alignment = allocator->alignment,
                                       .free_bytes = allocator->stats.free_bytes};
        set_shortage(allocator, explain_holes(allocator, request, true));
    } else if (allocator->stats.failures == 0 || allocator->shortage.cause != SHORTAGE_NONE) {
        return;
    } else if (allocator->kind == FOUND_BANKS) {
        if (!options->has_wanted) {
            judge_banks(exam->findings, allocator);
        }
    } else if (has_holes(allocator)) {
        set_shortage(allocator, explain_holes(allocator, allocator->stats.last_failure, false));
    } else {
        set_shortage(allocator, explain_slots(allocator, allocator->stats.last_failure));
    }
}
