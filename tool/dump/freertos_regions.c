#include "dump/freertos_regions.h"

#include "dump/image.h"

enum {
    MOST_REGIONS = 64
};

address_range freertos_region_in(const found_allocator *allocator, address_range memory)
{
    const uint64_t mask = allocator->alignment - 1;
    if (memory.start >= MEMORY_ADDRESS_LIMIT || memory.bytes > DUMP_MAX_BYTES ||
        memory.bytes <= 2 * (allocator->header_bytes + mask)) {
        return (address_range){0};
    }
    const target_address start = (memory.start + mask) & ~mask;
    return (address_range){start, ((range_end(memory) - allocator->header_bytes) & ~mask) - start};
}

/// The HeapRegion_t at `entry`.
static address_range region_at(const dump_reader *reader, const dump_memory *memory,
                               target_address entry)
{
    const uint32_t width = reader->allocator->pointer_bytes;
    return freertos_region_in(reader->allocator,
                              (address_range){memory_number(memory, entry, width),
                                              memory_number(memory, entry + width, width)});
}

static bool search_segment(const dump_reader *reader, memory_segment segment, target_address end)
{
    const dump_memory memory = {&segment, 1, segment.range.bytes};
    const uint64_t width = reader->allocator->pointer_bytes;
    const uint64_t entry_bytes = 2 * width;
    for (target_address last = segment.range.start + (0 - segment.range.start) % width;
         last + 2 * entry_bytes <= range_end(segment.range); last += width) {
        const address_range region = region_at(reader, &memory, last);
        if (region.bytes == 0 || range_end(region) != end ||
            memory_number(&memory, last + entry_bytes + width, width) != 0) {
            continue;
        }
        target_address first = last;
        for (int count = 1; count < MOST_REGIONS; count++, first -= entry_bytes) {
            const address_range below = region_at(reader, &memory, first - entry_bytes);
            if (below.bytes == 0 || below.start == 0 ||
                range_end(below) >= region_at(reader, &memory, first).start) {
                break;
            }
        }
        for (; first <= last; first += entry_bytes) {
            reader_add_region(reader, region_at(reader, &memory, first));
        }
        return true;
    }
    return false;
}

bool add_regions_of_table(const dump_reader *reader, const elf_program *program, target_address end)
{
    // Only a named object is searched, so that what precedes the table cannot pass for a region.
    for (const elf_symbol *object = elf_symbol_below(program, UINT64_MAX); object != NULL;
         object = object->address == 0 ? NULL : elf_symbol_below(program, object->address - 1)) {
        uint64_t table[2 * (MOST_REGIONS + 1)];
        if (object->is_function || object->bytes > sizeof table) {
            continue;
        }
        uint8_t *const contents = (uint8_t *)table;
        bool is_read = memory_read(reader->memory, object->address, table, (size_t)object->bytes);
        for (size_t i = 0; !is_read && i < object->bytes; i++) {
            uint64_t byte = 0;
            elf_read_number(program, object->address + i, 1, &byte);
            contents[i] = (uint8_t)byte;
        }
        if (search_segment(reader, (memory_segment){{object->address, object->bytes}, contents},
                           end)) {
            return true;
        }
    }
    return false;
}

/// The lowest place from which used blocks lead to `known`, and not below `floor`.
static target_address lowest_block(const dump_reader *reader, const block_chain *chain,
                                   target_address floor, target_address known)
{
    const memory_segment *segment = memory_segment_at(reader->memory, known);
    const uint32_t granule = reader->allocator->granule_bytes;
    floor = segment->range.start > floor ? segment->range.start : floor;
    for (target_address start = known; start >= floor + granule && reader_may_step(reader, 1);) {
        start -= granule;
        const chain_header header = chain_header_at(reader->memory, chain, start);
        if (header.is_used && header.next == 0 && start + header.bytes == known) {
            known = start;
        }
    }
    return known;
}

void add_regions_of_list(dump_reader *reader, const block_chain *chain, target_address end)
{
    const found_allocator *allocator = reader->allocator;
    const uint32_t header_bytes = allocator->header_bytes;
    target_address floor = 0;
    target_address next_free = chain_header_at(reader->memory, chain, chain->head).next;
    while (floor <= end && next_free >= floor && next_free <= end &&
           allocator->region_count < MOST_REGIONS) {
        if (!reader_requires(reader, (address_range){next_free, header_bytes})) {
            return;
        }
        const target_address start = lowest_block(reader, chain, floor, next_free);
        target_address at = next_free;
        for (chain_header header = {.bytes = 1}; header.bytes != 0; at += header.bytes) {
            if (!reader_requires(reader, (address_range){at, header_bytes})) {
                return;
            }
            header = chain_header_at(reader->memory, chain, at);
            next_free = at == next_free ? header.next : next_free;
            if (header.bytes > end - at || !reader_may_step(reader, 1)) {
                reader_note(reader, at, TEAR_NEVER, SUSPECT_OVERRUN,
                            "a block's header is overwritten");
                floor = end;
                break;
            }
        }
        reader_add_region(reader, (address_range){start, at - start});
        floor = (at > floor ? at : floor) + header_bytes;
    }
    if (floor <= end) {
        reader_note(reader, floor == 0 ? chain->head : floor - header_bytes, TEAR_NEVER,
                    SUSPECT_OVERRUN, "the list of free blocks breaks off");
    }
}
