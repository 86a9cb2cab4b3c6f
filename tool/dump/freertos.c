#include "dump/freertos.h"

#include "dump/freertos_regions.h"
#include "elf/source.h"

#include "base/bits.h"

enum {
    /// portBYTE_ALIGNMENT on nearly every port, and at most on any.
    USUAL_ALIGNMENT = 8,
    MOST_ALIGNMENT = 32,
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

/// Whether the variables read as a heap's, and the headers that they name agree.
static bool looks_like_heap(const dump_memory *memory, const kernel_symbols *symbols)
{
    const target_address end = value_of(memory, symbols, symbols->end);
    if (end == 0) {
        return false;
    }
    const block_chain chain = chain_of(memory, symbols);
    const chain_header head = chain_header_at(memory, &chain, chain.head);
    const uint64_t free_bytes = value_of(memory, symbols, symbols->free_bytes);
    if (head.bytes != 0 || head.next == 0 || head.next > end || free_bytes > end - head.next ||
        (head.next == end) != (free_bytes == 0) ||
        value_of(memory, symbols, symbols->lowest_free_bytes) > free_bytes) {
        return false;
    }
    if (ends_array(symbols, end)) {
        return true;
    }
    const chain_header first = chain_header_at(memory, &chain, head.next);
    const chain_header marker = chain_header_at(memory, &chain, end);
    return memory_at(memory, head.next, 1) != NULL && !first.is_used && first.next <= end &&
           first.bytes <= free_bytes && first.next >= head.next + first.bytes &&
           marker.bytes == 0 && (first.bytes != 0 || first.next > head.next);
}

bool place_by_freertos(memory_segment *raw, const elf_program *program)
{
    kernel_symbols symbols;
    if (!find_symbols(program, &symbols)) {
        return false;
    }
    const dump_memory memory = {raw, 1, raw->range.bytes};
    for (uint64_t offset = 0; offset < raw->range.bytes && offset <= symbols.end->address;
         offset++) {
        raw->range.start = symbols.end->address - offset;
        if (looks_like_heap(&memory, &symbols)) {
            return true;
        }
    }
    // As from gdb's `dump binary value FILE ucHeap`.
    raw->range.start = symbols.array == NULL ? 0 : symbols.array->address;
    return symbols.array != NULL && symbols.array->bytes == raw->range.bytes;
}

static void set_alignment(found_allocator *allocator, uint32_t alignment)
{
    allocator->alignment = alignment;
    allocator->granule_bytes = alignment;
    allocator->header_bytes = (uint32_t)ALLOT_ROUND_UP(2 * allocator->pointer_bytes, alignment);
}

/// The kernel keeps its alignment only in the size of a header, which the compiler may have
/// dropped, and which is the same for all small alignments. The end marker's place tells more.
static void guess_alignment(found_allocator *allocator, const elf_program *program,
                            const kernel_symbols *symbols, target_address end)
{
    uint64_t header_bytes = 0;
    if (elf_constant_named(program, "xHeapStructSize", &header_bytes) &&
        header_bytes > 2ULL * symbols->width && header_bytes <= MOST_ALIGNMENT &&
        is_power_of_two((size_t)header_bytes)) {
        set_alignment(allocator, (uint32_t)header_bytes);
        return;
    }
    const uint32_t candidates[] = {USUAL_ALIGNMENT, 16, MOST_ALIGNMENT, 4};
    for (size_t i = 0; ends_array(symbols, end) && i < sizeof candidates / sizeof *candidates;
         i++) {
        set_alignment(allocator, candidates[i]);
        if (range_end(freertos_region_in(allocator, range_of(symbols->array))) == end) {
            return;
        }
    }
    set_alignment(allocator, end % USUAL_ALIGNMENT == 0 ? USUAL_ALIGNMENT : 4);
}

static void add_up(found_allocator *allocator, bool has_count)
{
    allot_stats *stats = &allocator->stats;
    uint64_t block_bytes = 0;
    for (size_t i = 0; i < allocator->region_count; i++) {
        block_bytes += allocator->regions[i].bytes;
    }
    for (size_t i = 0; !has_count && i < allocator->block_count; i++) {
        stats->free_bytes +=
            allocator->blocks[i].state == BLOCK_FREE ? allocator->blocks[i].bytes : 0;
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
                                const kernel_symbols *symbols, target_address end)
{
    const dump_memory *memory = reader->memory;
    found_allocator *allocator = reader->allocator;
    const block_chain chain = chain_of(memory, symbols);
    const bool has_regions = elf_symbol_named(program, "vPortDefineHeapRegions", NULL) != NULL;
    allocator->stats.free_bytes = value_of(memory, symbols, symbols->free_bytes);
    allocator->stats.lowest_free_bytes = value_of(memory, symbols, symbols->lowest_free_bytes);
    allocator->has_low_water = symbols->lowest_free_bytes != NULL;
    allocator->is_locked = value_of(memory, symbols, symbols->suspensions) != 0;
    if (!add_regions_of_table(reader, program, end)) {
        if (symbols->array != NULL && !has_regions &&
            (ends_array(symbols, end) || !looks_like_heap(memory, symbols))) {
            add_array(reader, symbols);
        } else {
            add_regions_of_list(reader, &chain, end);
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
    add_up(allocator, true);
}

bool read_freertos(dump_reader *reader, const elf_program *program)
{
    found_allocator *allocator = reader->allocator;
    kernel_symbols symbols;
    if (!find_symbols(program, &symbols)) {
        return false;
    }
    const target_address end = value_of(reader->memory, &symbols, symbols.end);
    allocator->kind = FOUND_HEAP_5;
    allocator->pointer_bytes = symbols.width;
    allocator->state = range_of(symbols.start);
    allocator->handle = symbols.start->address;
    guess_alignment(allocator, program, &symbols, end);

    const bool has_variables =
        memory_at(reader->memory, symbols.end->address, symbols.width) != NULL;
    if (!has_variables && symbols.array != NULL &&
        memory_at(reader->memory, symbols.array->address + symbols.array->bytes / 2, 1) != NULL) {
        read_bare_array(reader, &symbols);
    } else if (reader_requires(reader, range_of(symbols.end)) &&
               reader_requires(reader, range_of(symbols.start)) &&
               reader_requires(reader, range_of(symbols.free_bytes))) {
        if (end == 0) {
            return false;
        }
        read_with_variables(reader, program, &symbols, end);
    }
    if (allocator->region_count != 0) {
        allocator->handle = allocator->regions[0].start;
    }
    allocator->home = allocator->state;
    return true;
}
