#include "dump/chain.h"

chain_header chain_header_at(const dump_memory *memory, const block_chain *chain,
                             target_address address)
{
    const uint32_t width = chain->word_bytes;
    const uint64_t used_bit = (uint64_t)1 << (8 * width - 1);
    const uint64_t link = memory_number(memory, address, width) ^ chain->canary;
    const uint64_t size = memory_number(memory, address + width, width);
    return (chain_header){.next = link == 0 ? 0 : chain->link_zero + link,
                          .bytes = size & ~used_bit,
                          .is_used = (size & used_bit) != 0};
}

typedef struct chain_walk {
    dump_reader *reader;
    const block_chain *chain;
    target_address limit; ///< The region's end marker.
    target_address link;  ///< Where the list has come to: a header whose link is unchecked, or 0.
    target_address next_free; ///< What that link says.
} chain_walk;

static chain_header header_at(const chain_walk *walk, target_address address)
{
    return chain_header_at(walk->reader->memory, walk->chain, address);
}

/// Whether a header can lie at `address`, in any region.
static bool is_place(const chain_walk *walk, target_address address)
{
    const found_allocator *allocator = walk->reader->allocator;
    for (size_t i = 0; i < allocator->region_count; i++) {
        const uint64_t offset = address - allocator->regions[i].start;
        if (offset <= allocator->regions[i].bytes) {
            return offset % allocator->granule_bytes == 0;
        }
    }
    return false;
}

static bool has_possible_size(const chain_walk *walk, target_address start, chain_header header)
{
    const found_allocator *allocator = walk->reader->allocator;
    return header.bytes > allocator->header_bytes && header.bytes <= walk->limit - start &&
           header.bytes % allocator->granule_bytes == 0;
}

/// Whether the header at `start` is one that could be there between calls.
static bool is_settled(const chain_walk *walk, target_address start)
{
    const chain_header header = header_at(walk, start);
    if (start == walk->limit) {
        return header.bytes == 0;
    }
    return has_possible_size(walk, start, header) &&
           (header.is_used ? header.next == 0 : header.next > start && is_place(walk, header.next));
}

/// Where blocks can be read again after `start`. Stale headers lie about, so it has to be the next
/// free block, or a used one that leads to another header.
static target_address find_landmark(const chain_walk *walk, target_address start)
{
    const uint32_t granule = walk->reader->allocator->granule_bytes;
    for (start += granule; start < walk->limit && reader_may_step(walk->reader, 1);
         start += granule) {
        const chain_header header = header_at(walk, start);
        if (is_settled(walk, start) &&
            (start == walk->next_free ||
             (header.is_used && is_settled(walk, start + header.bytes)))) {
            return start;
        }
    }
    return walk->limit;
}

static void follow_link(chain_walk *walk, target_address link)
{
    walk->link = link;
    walk->next_free = link == 0 ? 0 : header_at(walk, link).next;
}

/// Notes it if the list leads to somewhere below `start` that the walk did not find free.
static void check_link_passed(chain_walk *walk, target_address start)
{
    if (walk->link == 0 || (walk->next_free >= start && is_place(walk, walk->next_free))) {
        return;
    }
    // Merging makes a block larger before it moves the link past what it took in.
    // Splitting may link the rest of a block that is off the list before it has a header.
    const chain_header target = header_at(walk, walk->next_free);
    const bool is_old_hole =
        (walk->link == walk->chain->head || walk->next_free > walk->link) &&
        is_place(walk, walk->next_free) &&
        (walk->reader->has_typical_tear || (!target.is_used && is_place(walk, target.next)));
    reader_note(walk->reader, walk->link, is_old_hole ? TEAR_TYPICAL : TEAR_NEVER,
                walk->link == walk->chain->head ? SUSPECT_STRAY_WRITE : SUSPECT_OVERRUN,
                "the link to the next free block is overwritten");
    follow_link(walk, 0);
}

static void check_block(chain_walk *walk, target_address start, chain_header header)
{
    const bool is_listed = !header.is_used && (walk->link == 0 || walk->next_free == start);
    const bool has_possible_link =
        header.next == 0 || (header.next > start && is_place(walk, header.next));
    if (is_listed && header.next != 0) {
        follow_link(walk, start);
    } else if (!has_possible_link || (is_listed && walk->link != 0)) {
        // Only the list heap may link to a freed block before it gives it a link.
        const bool is_new = has_possible_link && walk->reader->allocator->kind == FOUND_LIST_HEAP;
        reader_note(walk->reader, start, is_new ? TEAR_POSSIBLE : TEAR_NEVER, SUSPECT_OVERRUN,
                    "a block's header is overwritten");
        follow_link(walk, header.is_used ? walk->link : 0);
    } else if (!header.is_used || header.next != 0) {
        // A block is off the list before it is marked used, and marked free before it is back on.
        reader_note(walk->reader, start, TEAR_TYPICAL, SUSPECT_STRAY_WRITE,
                    "a block is neither in use nor on the list of free blocks");
    }
}

static void read_region(chain_walk *walk, target_address start)
{
    while (start < walk->limit) {
        chain_header header = header_at(walk, start);
        block_state state = header.is_used ? BLOCK_USED : BLOCK_FREE;
        check_link_passed(walk, start);
        if (has_possible_size(walk, start, header)) {
            check_block(walk, start, header);
        } else {
            reader_note(walk->reader, start, TEAR_NEVER, SUSPECT_OVERRUN,
                        "a block's header is overwritten");
            header.bytes = find_landmark(walk, start) - start;
            state = BLOCK_UNKNOWN;
            follow_link(walk, walk->next_free >= start + header.bytes ? walk->link : 0);
        }
        if (!reader_add_block(walk->reader, start, header.bytes, state)) {
            return;
        }
        start += header.bytes;
    }
    check_link_passed(walk, start);
}

void read_chain(dump_reader *reader, const block_chain *chain)
{
    const found_allocator *allocator = reader->allocator;
    chain_walk walk = {.reader = reader, .chain = chain};
    follow_link(&walk, chain->head);
    for (size_t i = 0; i < allocator->region_count; i++) {
        const address_range region = allocator->regions[i];
        walk.limit = range_end(region);
        if (!reader_requires(
                reader, (address_range){region.start, region.bytes + 2ULL * chain->word_bytes})) {
            follow_link(&walk, 0);
            continue;
        }
        read_region(&walk, region.start);
        const chain_header marker = header_at(&walk, walk.limit);
        const bool is_last = i + 1 == allocator->region_count;
        if (marker.bytes != 0 || marker.is_used || (is_last && marker.next != 0)) {
            reader_note(reader, walk.limit, TEAR_NEVER, SUSPECT_OVERRUN,
                        "a region's end marker is overwritten");
        }
        // heap_5 lists an earlier region's marker until a freed neighbour takes it in.
        if (walk.link != 0 && walk.next_free == walk.limit) {
            follow_link(&walk, walk.limit);
        }
    }
}
