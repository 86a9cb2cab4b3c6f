// Reads a heap's regions and blocks. Past a header that makes no sense it finds its place again, so
// that one overrun does not hide the rest of the heap.
#include "dump/heap.h"

enum {
    /// Data pass for one used header far more often than for this many headers in a row.
    HEADERS_TO_TRUST = 4
};

static uint32_t granule_of(const found_allocator *allocator)
{
    return (uint32_t)ALLOT_ROUND_UP(SLIVER_BYTES, allocator->alignment);
}

static heap_ref handle_of(const found_allocator *allocator)
{
    return allocator->pointer_bytes == sizeof(heap_ref) ? (heap_ref)allocator->handle : 0;
}

static bool is_sound(const dump_reader *reader)
{
    heap_state state;
    const uint32_t granule = granule_of(reader->allocator);
    const bool is_read = READ_STATE(reader, &state);
    const uint32_t lead = state.first_block - handle_of(reader->allocator);
    // A region that is being added is in the table before it is counted.
    return is_read && state.region_count - 1 < ALLOT_HEAP_MAX_REGIONS &&
           (state.region_count == 1 || state.region_table != 0) &&
           state.first_eighths <= ALLOT_HEAP_MAX_BYTES / 8 && lead < state.first_eighths * 8 &&
           lead - LIST_COUNT < LIST_COUNT * sizeof(heap_ref) + granule &&
           (reader->allocator->handle + lead + HEADER_BYTES) % granule == 0 &&
           (state.first_eighths * 8 - lead) % granule == 0 &&
           state.first_eighths * 8 - lead <= state.block_bytes &&
           (state.region_count > 1 || state.first_eighths * 8 - lead == state.block_bytes) &&
           state.block_bytes < state.total_bytes &&
           state.longest_eighths * 8 == state.longest_request + HEADER_BYTES;
}

static heap_ref first_block_in(const heap_reader *heap, heap_span span)
{
    if (span.base == heap->handle) {
        return heap->state.first_block;
    }
    return span.base + (span.base == heap->state.region_table ? (uint32_t)sizeof(region_table) : 0);
}

static heap_header header_in(const heap_reader *heap, heap_span span, heap_ref start)
{
    const uint32_t word = heap_word(heap, start);
    const uint32_t as_used = (word - (start - heap->handle)) * HEADER_UNMIX;
    const bool is_used = (word & TAG_USED) != 0;
    heap_header header = {.tag = (block_tag)((is_used ? as_used : word) & TAG_MASK)};
    header.end = (is_used ? start + as_used : word) - header.tag;
    const uint32_t bytes = header.end - start;
    header.is_valid = start == end_marker_of(span)
                          ? is_used && bytes == 0
                          : is_extent(span, start, header.end) &&
                                (bytes & (heap->reader->allocator->granule_bytes - 1)) == 0 &&
                                (is_used || (header.tag == TAG_SLIVER) == (bytes == SLIVER_BYTES));
    return header;
}

heap_header heap_header_at(const heap_reader *heap, heap_ref start)
{
    for (uint32_t i = 0; i < heap->state.region_count; i++) {
        if (can_end_at(heap->spans[i], start)) {
            return header_in(heap, heap->spans[i], start);
        }
    }
    return (heap_header){.is_valid = false};
}

/// Whether a used block, or the end marker, can be trusted to start at `start`.
static bool is_landmark(const heap_reader *heap, heap_span span, heap_ref start)
{
    heap_header header = header_in(heap, span, start);
    if (!is_used_header(header)) {
        return false;
    }
    for (int i = 1; i < HEADERS_TO_TRUST && header.is_valid; i++) {
        header = header_in(heap, span, header.end);
    }
    return header.is_valid;
}

static bool add_block(const heap_reader *heap, heap_ref start, heap_ref end, block_state state)
{
    return reader_add_block(heap->reader, heap_address(heap, start), end - start, state);
}

/// What lies before a block. The first of a region has a used block of no size there.
typedef struct heap_neighbour {
    block_state state;
    heap_ref start;
    heap_ref from; ///< Where a hole before it starts, or else `start`.
} heap_neighbour;

/// Whether a call that was stopped half-way explains the bad header at `start`. The next used block
/// is at `resume`.
static tear_likeness judge_bad_header(const heap_reader *heap, heap_neighbour before,
                                      heap_ref start, heap_ref resume, heap_header after)
{
    // Freeing erases the header before the merged hole has one.
    if (heap_word(heap, start) == start) {
        return TEAR_TYPICAL;
    }
    if (before.state != BLOCK_USED || !after.is_valid || after.tag != TAG_USED_AFTER_FREE) {
        return TEAR_NEVER;
    }
    // A block has been carved from a hole, or has grown into it, and the rest has no header yet.
    const heap_ref old_start = heap_word(heap, resume - HEADER_BYTES) & ~(uint32_t)TAG_SLIVER;
    if (in_eighths(old_start - before.from) < in_eighths(start - before.from)) {
        return TEAR_TYPICAL;
    }
    // Or it has shrunk: see check_shrinking.
    return old_start != start ? TEAR_POSSIBLE : TEAR_NEVER;
}

/// Notes the bad header at `start`, and returns where reading can go on.
static heap_ref pass_bad_header(const heap_reader *heap, heap_span span, heap_neighbour before,
                                heap_ref start)
{
    const uint32_t granule = heap->reader->allocator->granule_bytes;
    heap_ref resume = start;
    while (resume != end_marker_of(span) && reader_may_step(heap->reader, HEADERS_TO_TRUST) &&
           !is_landmark(heap, span, resume += granule)) {
    }
    const heap_header after = header_in(heap, span, resume);
    // An overrun would have spoilt the footer of a hole on its way.
    const bool is_from_above =
        before.state == BLOCK_FREE &&
        (heap_word(heap, start - HEADER_BYTES) & ~(uint32_t)TAG_SLIVER) == before.start;
    reader_note(heap->reader, heap_address(heap, start),
                judge_bad_header(heap, before, start, resume, after),
                is_from_above || before.start == start ? SUSPECT_UNDERRUN : SUSPECT_OVERRUN,
                resume == start ? "a region's end marker is overwritten"
                                : "a block's header is overwritten");
    const heap_ref hole = heap_word(heap, resume - HEADER_BYTES) & ~(uint32_t)TAG_SLIVER;
    const heap_header header = heap_header_at(heap, hole);
    if (after.tag == TAG_USED_AFTER_FREE && hole - start - 1 < resume - start && header.is_valid &&
        !is_used_header(header) && header.end == resume && (hole - start) % granule == 0) {
        return hole;
    }
    return resume;
}

static void check_neighbours(const heap_reader *heap, heap_neighbour before, heap_ref start,
                             heap_header header)
{
    const bool is_free = !is_used_header(header);
    const bool expects_hole = header.tag == TAG_USED_AFTER_FREE;
    if (before.state != BLOCK_UNKNOWN && expects_hole != (before.state == BLOCK_FREE)) {
        reader_note(heap->reader, heap_address(heap, start), TEAR_TYPICAL, SUSPECT_STRAY_WRITE,
                    "a block is wrong about whether the one before it is free");
    }
    if (is_free && heap_word(heap, header.end - HEADER_BYTES) != start + header.tag) {
        // heap_lists.c tells more from whether the block is on a list.
        reader_note(heap->reader, heap_address(heap, header.end - HEADER_BYTES), TEAR_POSSIBLE,
                    SUSPECT_WRITE_AFTER_FREE, "a free block's footer is overwritten");
    }
}

/// A header with a changed byte can still read as valid, but then leads to no other.
static bool leads_nowhere(const heap_reader *heap, heap_span span, heap_ref start,
                          heap_header header)
{
    return !is_used_header(header) && !header_in(heap, span, header.end).is_valid &&
           heap_word(heap, header.end - HEADER_BYTES) != start + header.tag &&
           heap_word(heap, header.end) != header.end;
}

static void read_region(const heap_reader *heap, heap_span span)
{
    heap_ref start = first_block_in(heap, span);
    heap_neighbour before = {BLOCK_USED, start, start};
    for (;;) {
        heap_header header = header_in(heap, span, start);
        block_state state = is_used_header(header) ? BLOCK_USED : BLOCK_FREE;
        if (header.is_valid && !leads_nowhere(heap, span, start, header)) {
            check_neighbours(heap, before, start, header);
        } else {
            header.end = pass_bad_header(heap, span, before, start);
            state = BLOCK_UNKNOWN;
        }
        if (header.end == start || !add_block(heap, start, header.end, state)) {
            return;
        }
        before = (heap_neighbour){state, start, before.state == BLOCK_FREE ? before.start : start};
        start = header.end;
    }
}

/// What a block gives up is counted as free before it has a header. What an overrun hides is not.
static void check_shrinking(const dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    const found_block *unread = block_around(allocator, allocator->damage.address);
    if (unread == NULL || unread->state != BLOCK_UNKNOWN ||
        allocator->damage.tear != TEAR_POSSIBLE || reader->has_typical_tear) {
        return;
    }
    const uint64_t free_bytes =
        bytes_in_state(allocator, BLOCK_FREE) + bytes_in_state(allocator, BLOCK_UNKNOWN);
    allocator->damage.tear = free_bytes == allocator->stats.free_bytes ? TEAR_POSSIBLE : TEAR_NEVER;
}

/// Whether the regions rise, include the first and the table's own, and add up.
static bool spans_are_sound(const heap_reader *heap)
{
    const uint32_t granule = heap->reader->allocator->granule_bytes;
    uint64_t block_bytes = 0;
    bool has_first = false;
    for (uint32_t i = 0; i < ALLOT_HEAP_MAX_REGIONS; i++) {
        const heap_span span = heap->spans[i];
        const heap_span before = heap->spans[i == 0 ? 0 : i - 1];
        const heap_ref first = first_block_in(heap, span);
        if (i >= heap->state.region_count) {
            if (span.base != before.base || span.eighths != before.eighths) {
                return false;
            }
            continue;
        }
        if (span.eighths > ALLOT_HEAP_MAX_BYTES / 8 ||
            !is_extent(span, first, end_marker_of(span)) ||
            (end_marker_of(span) - first) % granule != 0 ||
            (heap_address(heap, first) + HEADER_BYTES) % granule != 0 ||
            heap_address(heap, end_marker_of(span)) < heap_address(heap, span.base) ||
            (i != 0 && span.base <= end_marker_of(before))) {
            return false;
        }
        has_first |= span.base == heap->handle && span.eighths == heap->state.first_eighths;
        block_bytes += end_marker_of(span) - first;
    }
    return has_first && block_bytes == heap->state.block_bytes;
}

/// Falls back on the first region alone.
static void read_spans(heap_reader *heap)
{
    const address_range table = {heap_address(heap, heap->state.region_table),
                                 sizeof(region_table)};
    if (heap->state.region_count > 1 && reader_requires(heap->reader, table)) {
        memory_read(heap->reader->memory, table.start, heap->spans, sizeof heap->spans);
        if (spans_are_sound(heap)) {
            return;
        }
        reader_note(heap->reader, table.start, TEAR_POSSIBLE, SUSPECT_OVERRUN,
                    "the table of regions is overwritten");
    }
    heap->state.region_count = 1;
    heap->spans[0] = (heap_span){heap->handle, heap->state.first_eighths};
}

static void read_heap(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    heap_reader heap = {.reader = reader, .handle = handle_of(allocator)};
    READ_STATE(reader, &heap.state);
    const heap_state *state = &heap.state;
    allocator->header_bytes = HEADER_BYTES;
    allocator->granule_bytes = granule_of(allocator);
    allocator->state.bytes += state->first_block - heap.handle;
    allocator->stats =
        stats_from(state->total_bytes, state->block_bytes, &state->gauge, &state->failures);
    allocator->home.bytes += state->first_eighths * 8 + HEADER_BYTES;
    allocator->has_low_water = true;
    if (allocator->has_lost_stamp) {
        allocator->stats.failures = 0;
        allocator->is_locked = false;
    }
    reader->guards_end = allocator->state.start;
    read_spans(&heap);

    // On a 64-bit machine, the regions below the handle come last in the table.
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < state->region_count; i++) {
        if (heap_address(&heap, heap.spans[i].base) <
            heap_address(&heap, heap.spans[lowest].base)) {
            lowest = i;
        }
    }
    for (uint32_t i = 0; i < state->region_count; i++) {
        const heap_span span = heap.spans[(lowest + i) % state->region_count];
        const heap_ref first = first_block_in(&heap, span);
        const address_range whole = {heap_address(&heap, span.base),
                                     span.eighths * 8 + HEADER_BYTES};
        reader_add_region(reader,
                          (address_range){heap_address(&heap, first), end_marker_of(span) - first});
        if (reader_requires(reader, whole)) {
            read_region(&heap, span);
        }
    }
    check_shrinking(reader);
    if (allocator->missing_count == 0 && !reader_met_damage(reader) && reader_may_step(reader, 0)) {
        check_heap_lists(&heap);
        reader_check_free_bytes(reader, allocator->state.start + offsetof(heap_state, gauge));
    }
}

const stamp_format heap_format = {
    .kind = FOUND_HEAP,
    .magic = HEAP_MAGIC,
    .version = HEAP_FORMAT_VERSION,
    .state_bytes = sizeof(heap_state),
    .handle_offset = sizeof(heap_state),
    .lock_offset = offsetof(heap_state, lock),
    .is_sound = is_sound,
    .read = read_heap,
};
