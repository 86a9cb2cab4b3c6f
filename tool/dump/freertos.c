#include "dump/freertos.h"

#include "dump/freertos_regions.h"
#include "elf/source.h"

enum {
    MOST_ALIGNMENT = 32 ///< Of any port.
};

/// The heap's variables. The first three are in every version; any other may be NULL.
typedef struct kernel_symbols {
    const elf_symbol *free_bytes;
    const elf_symbol *start;
    const elf_symbol *end;
    const elf_symbol *lowest_free_bytes;
    const elf_symbol *canary;
    const elf_symbol *array;
    const elf_symbol *suspensions;
    uint32_t width;
} kernel_symbols;

static bool find_symbols(const elf_program *program, kernel_symbols *symbols)
{
    const elf_symbol *anchor = elf_symbol_named(program, "xFreeBytesRemaining", NULL);
    *symbols = (kernel_symbols){
        .free_bytes = anchor,
        .start = elf_symbol_named(program, "xStart", anchor),
        .end = elf_symbol_named(program, "pxEnd", anchor),
        .lowest_free_bytes = elf_symbol_named(program, "xMinimumEverFreeBytesRemaining", anchor),
        .canary = elf_symbol_named(program, "xHeapCanary", anchor),
        .array = elf_symbol_named(program, "ucHeap", anchor),
        .suspensions = elf_symbol_named(program, "uxSchedulerSuspended", NULL),
        .width = elf_program_target(program).pointer_bytes,
    };
    return anchor != NULL && symbols->start != NULL && symbols->end != NULL;
}

static uint64_t value_of(const dump_memory *memory, const kernel_symbols *symbols,
                         const elf_symbol *symbol)
{
    return symbol == NULL ? 0 : memory_number(memory, symbol->address, symbols->width);
}

static address_range range_of(const elf_symbol *symbol)
{
    return (address_range){symbol->address, symbol->bytes};
}

static block_chain chain_of(const dump_memory *memory, const kernel_symbols *symbols)
{
    return (block_chain){.word_bytes = symbols->width,
                         .canary = value_of(memory, symbols, symbols->canary),
                         .head = symbols->start->address};
}

static bool ends_array(const kernel_symbols *symbols, target_address end)
{
    return symbols->array != NULL && range_holds(range_of(symbols->array), end) &&
           range_end(range_of(symbols->array)) - end < 2ULL * MOST_ALIGNMENT;
}

/// How much suggests that the heap's variables are where the symbols say: 0 if they cannot be.
static unsigned likeness_of_heap(const dump_memory *memory, const kernel_symbols *symbols)
{
    const target_address end = value_of(memory, symbols, symbols->end);
    if (end == 0 || end % sizeof(uint32_t) != 0) {
        return 0;
    }
    const block_chain chain = chain_of(memory, symbols);
    const chain_header head = chain_header_at(memory, &chain, chain.head);
    const uint64_t free_bytes = value_of(memory, symbols, symbols->free_bytes);
    if (head.bytes != 0 || head.next == 0 || head.next > end || free_bytes > end - head.next) {
        return 0;
    }
    const chain_header first = chain_header_at(memory, &chain, head.next);
    const chain_header marker = chain_header_at(memory, &chain, end);
    const bool has_first = memory_at(memory, head.next, 1) != NULL && !first.is_used &&
                           first.bytes <= free_bytes && first.next <= end &&
                           first.next > head.next && first.next - head.next >= first.bytes;
    const bool has_marker =
        memory_at(memory, end, 1) != NULL && marker.bytes == 0 && marker.next == 0;
    const bool is_full = head.next == end && has_marker;
    if (!has_first && !is_full && !ends_array(symbols, end)) {
        return 0;
    }
    return 8U * ends_array(symbols, end) + 4U * (has_first && first.bytes != 0) + 2U * has_marker +
           1;
}

bool place_by_freertos(memory_segment *raw, const elf_program *program)
{
    kernel_symbols symbols;
    if (!find_symbols(program, &symbols)) {
        return false;
    }
    // As from gdb's `dump binary value FILE ucHeap`.
    if (symbols.array != NULL && symbols.array->bytes == raw->range.bytes) {
        raw->range.start = symbols.array->address;
        return true;
    }
    memory_segment trial = *raw;
    unsigned best = 0;
    for (uint64_t at = 0; at < raw->range.bytes && at <= symbols.end->address; at++) {
        trial.range.start = symbols.end->address - at;
        const unsigned likeness = likeness_of_heap(&(dump_memory){&trial, 1, 0}, &symbols);
        // Of equals, a dump is likeliest to start at the roundest address.
        const unsigned score = likeness == 0 ? 0 : 32 * likeness + roundness_of(trial.range.start);
        raw->range.start = score > best ? trial.range.start : raw->range.start;
        best = score > best ? score : best;
    }
    return best != 0;
}

static void add_up(found_allocator *allocator, bool has_count)
{
    allot_stats *stats = &allocator->stats;
    uint64_t block_bytes = 0;
    for (size_t i = 0; i < allocator->region_count; i++) {
        block_bytes += allocator->regions[i].bytes;
    }
    if (!has_count) {
        stats->free_bytes = bytes_in_state(allocator, BLOCK_FREE);
    }
    if (stats->total_bytes == 0) {
        stats->total_bytes = block_bytes + allocator->region_count * allocator->header_bytes;
    }
    stats->used_bytes = block_bytes > stats->free_bytes ? block_bytes - stats->free_bytes : 0;
    stats->overhead_bytes = stats->total_bytes - block_bytes;
}

static void add_array(const dump_reader *reader, const kernel_symbols *symbols)
{
    found_allocator *allocator = reader->allocator;
    allocator->kind = FOUND_HEAP_4;
    allocator->stats.total_bytes = symbols->array->bytes;
    reader_add_region(reader, freertos_region_in(allocator, range_of(symbols->array)));
}

/// For a dump of ucHeap alone. The end marker's link is null, so it gives the canary away.
static void read_bare_array(dump_reader *reader, const kernel_symbols *symbols)
{
    add_array(reader, symbols);
    const target_address end = range_end(reader->allocator->regions[0]);
    read_chain(reader,
               &(block_chain){.word_bytes = symbols->width,
                              .canary = symbols->canary == NULL
                                            ? 0
                                            : memory_number(reader->memory, end, symbols->width)});
    add_up(reader->allocator, false);
}

static void read_with_variables(dump_reader *reader, const elf_program *program,
                                const kernel_symbols *symbols)
{
    const dump_memory *memory = reader->memory;
    const target_address end = value_of(memory, symbols, symbols->end);
    found_allocator *allocator = reader->allocator;
    const block_chain chain = chain_of(memory, symbols);
    const bool has_regions = elf_symbol_named(program, "vPortDefineHeapRegions", NULL) != NULL;
    allocator->stats.free_bytes = value_of(memory, symbols, symbols->free_bytes);
    allocator->stats.lowest_free_bytes = value_of(memory, symbols, symbols->lowest_free_bytes);
    allocator->has_low_water = symbols->lowest_free_bytes != NULL;
    allocator->is_locked = value_of(memory, symbols, symbols->suspensions) != 0;
    bool has_all_regions = true;
    if (!add_regions_of_table(reader, program, end)) {
        if (symbols->array != NULL && !has_regions &&
            (ends_array(symbols, end) || likeness_of_heap(memory, symbols) == 0)) {
            add_array(reader, symbols);
        } else {
            add_regions_of_list(reader, &chain, end);
            has_all_regions = !reader_met_damage(reader);
        }
    }
    if (allocator->kind == FOUND_HEAP_4 && range_end(allocator->regions[0]) != end) {
        reader_note(reader, symbols->end->address, TEAR_NEVER, SUSPECT_OVERRUN,
                    "pxEnd is overwritten, or the ELF file is of another build");
    }
    if (allocator->missing_count == 0) {
        read_chain(reader, &chain);
    }
    reader_check_free_bytes(reader, symbols->free_bytes->address);
    add_up(allocator, has_all_regions);
}

static void read_at_alignment(dump_reader *reader, const elf_program *program,
                              const kernel_symbols *symbols, uint32_t alignment)
{
    found_allocator *allocator = reader->allocator;
    allocator_release(allocator);
    *reader = (dump_reader){
        .memory = reader->memory, .allocator = allocator, .allowance = reader->allowance};
    *allocator = (found_allocator){
        .kind = FOUND_HEAP_5,
        .handle = symbols->start->address,
        .state = range_of(symbols->start),
        .home = range_of(symbols->start),
        .alignment = alignment,
        .pointer_bytes = symbols->width,
        .header_bytes = (uint32_t)ALLOT_ROUND_UP(2 * symbols->width, alignment),
        .granule_bytes = alignment,
    };
    const elf_symbol *array = symbols->array;
    if (memory_at(reader->memory, symbols->end->address, symbols->width) == NULL && array != NULL &&
        memory_at(reader->memory, array->address + array->bytes / 2, 1) != NULL) {
        read_bare_array(reader, symbols);
    } else if (reader_requires(reader, range_of(symbols->end)) &&
               reader_requires(reader, range_of(symbols->start)) &&
               reader_requires(reader, range_of(symbols->free_bytes))) {
        read_with_variables(reader, program, symbols);
    }
    if (allocator->region_count != 0) {
        allocator->handle = allocator->regions[0].start;
    }
}

// Nothing records portBYTE_ALIGNMENT but the size of a header, which the compiler may have dropped,
// and which several alignments share. So each is tried, the usual one first, and the one that reads
// furthest without an inconsistency is taken.
bool read_freertos(dump_reader *reader, const elf_program *program)
{
    static const uint32_t alignments[] = {8, 4, 16, MOST_ALIGNMENT};
    kernel_symbols symbols;
    if (!find_symbols(program, &symbols) ||
        (memory_at(reader->memory, symbols.end->address, symbols.width) != NULL &&
         value_of(reader->memory, &symbols, symbols.end) == 0)) {
        return false;
    }
    uint64_t header_bytes = 0;
    const bool knows_header = elf_constant_named(program, "xHeapStructSize", &header_bytes);
    const dump_allowance allowance = *reader->allowance;
    uint32_t best = alignments[0];
    uint64_t furthest = 0;
    for (size_t i = 0; i < sizeof alignments / sizeof *alignments; i++) {
        if (knows_header && header_bytes != ALLOT_ROUND_UP(2 * symbols.width, alignments[i])) {
            continue;
        }
        read_at_alignment(reader, program, &symbols, alignments[i]);
        const found_allocator *allocator = reader->allocator;
        if (!reader_met_damage(reader)) {
            return true;
        }
        const found_block *damaged = block_around(allocator, allocator->damage.address);
        const uint64_t reach = damaged == NULL ? 1 : (uint64_t)(damaged - allocator->blocks) + 1;
        best = reach > furthest ? alignments[i] : best;
        furthest = reach > furthest ? reach : furthest;
        *reader->allowance = allowance;
    }
    read_at_alignment(reader, program, &symbols, best);
    return true;
}
